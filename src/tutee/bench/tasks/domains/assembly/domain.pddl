; Parts go on in order, each with its own tool, and the hand holds one tool.
(define (domain assembly)
  (:requirements :strips :typing)
  (:types part tool)
  (:predicates (rests-on ?p ?below - part) (takes ?p - part ?t - tool) (racked ?t - tool)
    (holding ?t - tool) (hand-free) (stocked ?p - part) (placed ?p - part) (fastened ?p - part))
  (:action fetch
    :parameters (?t - tool)
    :precondition (and (racked ?t) (hand-free))
    :effect (and (holding ?t) (not (racked ?t)) (not (hand-free))))
  (:action return
    :parameters (?t - tool)
    :precondition (and (holding ?t))
    :effect (and (racked ?t) (hand-free) (not (holding ?t))))
  (:action place
    :parameters (?p ?below - part)
    :precondition (and (stocked ?p) (rests-on ?p ?below) (fastened ?below))
    :effect (and (placed ?p) (not (stocked ?p))))
  (:action fasten
    :parameters (?p - part ?t - tool)
    :precondition (and (placed ?p) (takes ?p ?t) (holding ?t))
    :effect (and (fastened ?p) (not (placed ?p)))))
