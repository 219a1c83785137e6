; A robot visits every tile of a floor.
(define (domain sweeping)
  (:requirements :strips :typing)
  (:types tile)
  (:predicates (at ?t - tile) (beside ?a ?b - tile) (swept ?t - tile))
  (:action step
    :parameters (?from ?to - tile)
    :precondition (and (at ?from) (beside ?from ?to))
    :effect (and (at ?to) (swept ?to) (not (at ?from)))))
