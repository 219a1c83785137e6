; Items are rinsed if dirty, and go to the bin for their material.
(define (domain recycling)
  (:requirements :strips :typing)
  (:types room bin material item)
  (:predicates (in ?r - room) (door ?a ?b - room) (lies ?i - item ?r - room) (holding ?i - item)
    (hand-free) (made-of ?i - item ?m - material) (takes ?b - bin ?m - material)
    (stands ?b - bin ?r - room) (sink ?r - room) (dirty ?i - item) (clean ?i - item)
    (recycled ?i - item))
  (:action go
    :parameters (?from ?to - room)
    :precondition (and (in ?from) (door ?from ?to))
    :effect (and (in ?to) (not (in ?from))))
  (:action pick
    :parameters (?i - item ?r - room)
    :precondition (and (in ?r) (lies ?i ?r) (hand-free))
    :effect (and (holding ?i) (not (lies ?i ?r)) (not (hand-free))))
  (:action put
    :parameters (?i - item ?r - room)
    :precondition (and (in ?r) (holding ?i))
    :effect (and (lies ?i ?r) (hand-free) (not (holding ?i))))
  (:action rinse
    :parameters (?i - item ?r - room)
    :precondition (and (in ?r) (sink ?r) (holding ?i) (dirty ?i))
    :effect (and (clean ?i) (not (dirty ?i))))
  (:action throw
    :parameters (?i - item ?m - material ?b - bin ?r - room)
    :precondition (and (in ?r) (stands ?b ?r) (takes ?b ?m) (made-of ?i ?m) (holding ?i) (clean ?i))
    :effect (and (recycled ?i) (hand-free) (not (holding ?i)))))
