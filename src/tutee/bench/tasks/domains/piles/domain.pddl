; A hoist builds piles on pallets, from a table or from other piles.
(define (domain piles)
  (:requirements :strips :typing)
  (:types pile thing - object pallet block - thing)
  (:predicates (on-table ?b - block) (on ?b - block ?x - thing) (top ?x - thing ?p - pile)
    (holding ?b - block) (empty) (at-table) (at-pile ?p - pile) (red ?b - block) (blue ?b - block))
  (:action to-pile
    :parameters (?p - pile)
    :precondition (and (at-table))
    :effect (and (at-pile ?p) (not (at-table))))
  (:action to-table
    :parameters (?p - pile)
    :precondition (and (at-pile ?p))
    :effect (and (at-table) (not (at-pile ?p))))
  (:action pickup
    :parameters (?b - block)
    :precondition (and (at-table) (empty) (on-table ?b))
    :effect (and (holding ?b) (not (empty)) (not (on-table ?b))))
  (:action putdown
    :parameters (?b - block)
    :precondition (and (at-table) (holding ?b))
    :effect (and (on-table ?b) (empty) (not (holding ?b))))
  (:action stack
    :parameters (?b - block ?x - thing ?p - pile)
    :precondition (and (at-pile ?p) (holding ?b) (top ?x ?p))
    :effect (and (on ?b ?x) (top ?b ?p) (empty) (not (holding ?b)) (not (top ?x ?p))))
  (:action unstack
    :parameters (?b - block ?x - thing ?p - pile)
    :precondition (and (at-pile ?p) (empty) (top ?b ?p) (on ?b ?x))
    :effect (and (holding ?b) (top ?x ?p) (not (empty)) (not (top ?b ?p)) (not (on ?b ?x)))))
