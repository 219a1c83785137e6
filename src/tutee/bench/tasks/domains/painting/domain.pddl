; Blocks are painted and boxed. The brush is rinsed between colours.
(define (domain painting)
  (:requirements :strips :typing)
  (:types block colour)
  (:predicates (on-table ?b - block) (holding ?b - block) (free) (brush ?c - colour) (brush-clean)
    (bare ?b - block) (coloured ?b - block ?c - colour) (boxed ?b - block))
  (:action pick
    :parameters (?b - block)
    :precondition (and (on-table ?b) (free))
    :effect (and (holding ?b) (not (on-table ?b)) (not (free))))
  (:action put
    :parameters (?b - block)
    :precondition (and (holding ?b))
    :effect (and (on-table ?b) (free) (not (holding ?b))))
  (:action dip
    :parameters (?c - colour)
    :precondition (and (brush-clean) (free))
    :effect (and (brush ?c) (not (brush-clean))))
  (:action rinse
    :parameters (?c - colour)
    :precondition (and (brush ?c) (free))
    :effect (and (brush-clean) (not (brush ?c))))
  (:action paint
    :parameters (?b - block ?c - colour)
    :precondition (and (holding ?b) (brush ?c) (bare ?b))
    :effect (and (coloured ?b ?c) (not (bare ?b))))
  (:action box
    :parameters (?b - block)
    :precondition (and (holding ?b))
    :effect (and (boxed ?b) (free) (not (holding ?b)))))
