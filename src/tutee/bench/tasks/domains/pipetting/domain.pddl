; Wells get reagents and a cover. A tip serves one reagent.
(define (domain pipetting)
  (:requirements :strips :typing)
  (:types reagent well tip)
  (:predicates (bare) (racked ?t - tip) (fitted ?t - tip) (fresh ?t - tip)
    (wet ?t - tip ?r - reagent) (empty) (full ?r - reagent) (uncovered ?w - well)
    (covered ?w - well) (contains ?w - well ?r - reagent))
  (:action fit
    :parameters (?t - tip)
    :precondition (and (bare) (racked ?t))
    :effect (and (fitted ?t) (not (bare)) (not (racked ?t))))
  (:action eject
    :parameters (?t - tip)
    :precondition (and (fitted ?t) (empty))
    :effect (and (bare) (not (fitted ?t))))
  (:action prime
    :parameters (?t - tip ?r - reagent)
    :precondition (and (fitted ?t) (fresh ?t))
    :effect (and (wet ?t ?r) (not (fresh ?t))))
  (:action draw
    :parameters (?t - tip ?r - reagent)
    :precondition (and (fitted ?t) (wet ?t ?r) (empty))
    :effect (and (full ?r) (not (empty))))
  (:action dispense
    :parameters (?r - reagent ?w - well)
    :precondition (and (full ?r) (uncovered ?w))
    :effect (and (contains ?w ?r) (empty) (not (full ?r))))
  (:action cover
    :parameters (?w - well)
    :precondition (and (uncovered ?w))
    :effect (and (covered ?w) (not (uncovered ?w)))))
