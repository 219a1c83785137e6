; A waiter fetches a clean mug, fills it at the machine and brings it to a guest.
(define (domain coffee)
  (:requirements :strips :typing)
  (:types place mug guest)
  (:predicates (waiter-at ?p - place) (at ?m - mug ?p - place) (machine-at ?p - place)
    (seated ?g - guest ?p - place) (holding ?m - mug) (hand-free) (clean ?m - mug)
    (full ?m - mug) (served ?g - guest))
  (:action drive
    :parameters (?from ?to - place)
    :precondition (and (waiter-at ?from))
    :effect (and (waiter-at ?to) (not (waiter-at ?from))))
  (:action take
    :parameters (?m - mug ?p - place)
    :precondition (and (waiter-at ?p) (at ?m ?p) (hand-free))
    :effect (and (holding ?m) (not (at ?m ?p)) (not (hand-free))))
  (:action put
    :parameters (?m - mug ?p - place)
    :precondition (and (waiter-at ?p) (holding ?m))
    :effect (and (at ?m ?p) (hand-free) (not (holding ?m))))
  (:action fill
    :parameters (?m - mug ?p - place)
    :precondition (and (waiter-at ?p) (machine-at ?p) (holding ?m) (clean ?m))
    :effect (and (full ?m) (not (clean ?m))))
  (:action serve
    :parameters (?m - mug ?g - guest ?p - place)
    :precondition (and (waiter-at ?p) (seated ?g ?p) (holding ?m) (full ?m))
    :effect (and (served ?g) (hand-free) (not (holding ?m)) (not (full ?m)))))
