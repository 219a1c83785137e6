; A ferry carries one car at a time.
(define (domain ferry)
  (:requirements :strips :typing :negative-preconditions)
  (:types car port)
  (:predicates (moored ?p - port) (at ?c - car ?p - port) (aboard ?c - car) (empty))
  (:action sail
    :parameters (?from ?to - port)
    :precondition (and (moored ?from) (not (moored ?to)))
    :effect (and (moored ?to) (not (moored ?from))))
  (:action board
    :parameters (?c - car ?p - port)
    :precondition (and (at ?c ?p) (moored ?p) (empty))
    :effect (and (aboard ?c) (not (at ?c ?p)) (not (empty))))
  (:action land
    :parameters (?c - car ?p - port)
    :precondition (and (aboard ?c) (moored ?p))
    :effect (and (at ?c ?p) (empty) (not (aboard ?c)))))
