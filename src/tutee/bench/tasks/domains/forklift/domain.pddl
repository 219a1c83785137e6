; Crates change bays, each of which holds one.
(define (domain forklift)
  (:requirements :strips :typing)
  (:types aisle bay crate)
  (:predicates (in ?a - aisle) (joins ?a ?b - aisle) (faces ?b - bay ?a - aisle) (vacant ?b - bay)
    (rests ?c - crate ?b - bay) (lifted ?c - crate) (forks-free))
  (:action drive
    :parameters (?from ?to - aisle)
    :precondition (and (in ?from) (joins ?from ?to))
    :effect (and (in ?to) (not (in ?from))))
  (:action lift
    :parameters (?c - crate ?b - bay ?a - aisle)
    :precondition (and (in ?a) (faces ?b ?a) (rests ?c ?b) (forks-free))
    :effect (and (lifted ?c) (vacant ?b) (not (rests ?c ?b)) (not (forks-free))))
  (:action lower
    :parameters (?c - crate ?b - bay ?a - aisle)
    :precondition (and (in ?a) (faces ?b ?a) (vacant ?b) (lifted ?c))
    :effect (and (rests ?c ?b) (forks-free) (not (lifted ?c)) (not (vacant ?b)))))
