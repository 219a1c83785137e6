; The robot travels only with a free hand, so cups go by tray.
(define (domain trays)
  (:requirements :strips :typing)
  (:types place tray cup)
  (:predicates (near ?p - place) (at ?c - cup ?p - place) (rests ?t - tray ?p - place)
    (on ?c - cup ?t - tray) (holding ?c - cup) (carrying ?t - tray) (free))
  (:action go
    :parameters (?from ?to - place)
    :precondition (and (near ?from) (free))
    :effect (and (near ?to) (not (near ?from))))
  (:action carry
    :parameters (?t - tray ?from ?to - place)
    :precondition (and (near ?from) (rests ?t ?from) (free))
    :effect (and (near ?to) (rests ?t ?to) (not (near ?from)) (not (rests ?t ?from))))
  (:action pick
    :parameters (?c - cup ?p - place)
    :precondition (and (near ?p) (at ?c ?p) (free))
    :effect (and (holding ?c) (not (at ?c ?p)) (not (free))))
  (:action put
    :parameters (?c - cup ?p - place)
    :precondition (and (near ?p) (holding ?c))
    :effect (and (at ?c ?p) (free) (not (holding ?c))))
  (:action load
    :parameters (?c - cup ?t - tray ?p - place)
    :precondition (and (near ?p) (rests ?t ?p) (holding ?c))
    :effect (and (on ?c ?t) (free) (not (holding ?c))))
  (:action unload
    :parameters (?c - cup ?t - tray ?p - place)
    :precondition (and (near ?p) (rests ?t ?p) (on ?c ?t) (free))
    :effect (and (holding ?c) (not (on ?c ?t)) (not (free)))))
