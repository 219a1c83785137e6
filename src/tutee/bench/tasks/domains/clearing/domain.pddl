; A robot with two arms takes the dishes from the tables to the counter, and wipes the tables.
(define (domain clearing)
  (:requirements :strips :typing)
  (:types place item arm - object table counter - place)
  (:predicates (robot-at ?p - place) (at ?i - item ?p - place) (holding ?a - arm ?i - item)
    (free ?a - arm) (wiped ?t - table))
  (:action drive
    :parameters (?from ?to - place)
    :precondition (and (robot-at ?from))
    :effect (and (robot-at ?to) (not (robot-at ?from))))
  (:action pick
    :parameters (?i - item ?p - place ?a - arm)
    :precondition (and (robot-at ?p) (at ?i ?p) (free ?a))
    :effect (and (holding ?a ?i) (not (at ?i ?p)) (not (free ?a))))
  (:action put
    :parameters (?i - item ?p - place ?a - arm)
    :precondition (and (robot-at ?p) (holding ?a ?i))
    :effect (and (at ?i ?p) (free ?a) (not (holding ?a ?i))))
  (:action wipe
    :parameters (?t - table ?a - arm)
    :precondition (and (robot-at ?t) (free ?a))
    :effect (and (wiped ?t))))
