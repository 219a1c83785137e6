; A gardener sows and waters beds along paths. The can holds enough for one bed.
(define (domain garden)
  (:requirements :strips :typing)
  (:types spot bed)
  (:predicates (at ?s - spot) (path ?a ?b - spot) (tap ?s - spot) (lies ?b - bed ?s - spot)
    (weedy ?b - bed) (bare ?b - bed) (sown ?b - bed) (watered ?b - bed) (can-full) (can-empty))
  (:action walk
    :parameters (?from ?to - spot)
    :precondition (and (at ?from) (path ?from ?to))
    :effect (and (at ?to) (not (at ?from))))
  (:action weed
    :parameters (?b - bed ?s - spot)
    :precondition (and (at ?s) (lies ?b ?s) (weedy ?b))
    :effect (and (bare ?b) (not (weedy ?b))))
  (:action sow
    :parameters (?b - bed ?s - spot)
    :precondition (and (at ?s) (lies ?b ?s) (bare ?b))
    :effect (and (sown ?b) (not (bare ?b))))
  (:action fill
    :parameters (?s - spot)
    :precondition (and (at ?s) (tap ?s) (can-empty))
    :effect (and (can-full) (not (can-empty))))
  (:action water
    :parameters (?b - bed ?s - spot)
    :precondition (and (at ?s) (lies ?b ?s) (sown ?b) (can-full))
    :effect (and (watered ?b) (can-empty) (not (can-full)))))
