; A fitter walks a one-way path, and each spanner on it tightens one nut at its end.
(define (domain spanner)
  (:requirements :strips :typing)
  (:types spot spanner nut)
  (:predicates (fitter-at ?s - spot) (path ?from ?to - spot) (lies ?w - spanner ?s - spot)
    (fixed ?n - nut ?s - spot) (carried ?w - spanner) (sound ?w - spanner) (loose ?n - nut)
    (tight ?n - nut))
  (:action walk
    :parameters (?from ?to - spot)
    :precondition (and (fitter-at ?from) (path ?from ?to))
    :effect (and (fitter-at ?to) (not (fitter-at ?from))))
  (:action collect
    :parameters (?w - spanner ?s - spot)
    :precondition (and (fitter-at ?s) (lies ?w ?s))
    :effect (and (carried ?w) (not (lies ?w ?s))))
  (:action tighten
    :parameters (?n - nut ?w - spanner ?s - spot)
    :precondition (and (fitter-at ?s) (fixed ?n ?s) (carried ?w) (sound ?w) (loose ?n))
    :effect (and (tight ?n) (not (loose ?n)) (not (sound ?w)))))
