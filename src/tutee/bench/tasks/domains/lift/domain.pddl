; A lift takes passengers to their floors.
(define (domain lift)
  (:requirements :strips :typing)
  (:types passenger floor)
  (:predicates (lift-at ?f - floor) (waits ?p - passenger ?f - floor)
    (wants ?p - passenger ?f - floor) (above ?high ?low - floor) (inside ?p - passenger)
    (served ?p - passenger))
  (:action up
    :parameters (?from ?to - floor)
    :precondition (and (lift-at ?from) (above ?to ?from))
    :effect (and (lift-at ?to) (not (lift-at ?from))))
  (:action down
    :parameters (?from ?to - floor)
    :precondition (and (lift-at ?from) (above ?from ?to))
    :effect (and (lift-at ?to) (not (lift-at ?from))))
  (:action enter
    :parameters (?p - passenger ?f - floor)
    :precondition (and (lift-at ?f) (waits ?p ?f))
    :effect (and (inside ?p)))
  (:action leave
    :parameters (?p - passenger ?f - floor)
    :precondition (and (lift-at ?f) (wants ?p ?f) (inside ?p))
    :effect (and (served ?p) (not (inside ?p)))))
