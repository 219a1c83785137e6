; A trolley of any size takes returned books past the scanner and to their shelves.
(define (domain library)
  (:requirements :strips :typing)
  (:types book place)
  (:predicates (trolley-at ?p - place) (aisle ?a ?b - place) (desk ?p - place)
    (lying ?b - book ?p - place) (belongs ?b - book ?p - place) (loaded ?b - book)
    (scanned ?b - book) (shelved ?b - book))
  (:action roll
    :parameters (?from ?to - place)
    :precondition (and (trolley-at ?from) (aisle ?from ?to))
    :effect (and (trolley-at ?to) (not (trolley-at ?from))))
  (:action load
    :parameters (?b - book ?p - place)
    :precondition (and (trolley-at ?p) (lying ?b ?p))
    :effect (and (loaded ?b) (not (lying ?b ?p))))
  (:action scan
    :parameters (?b - book ?p - place)
    :precondition (and (trolley-at ?p) (desk ?p) (loaded ?b))
    :effect (and (scanned ?b)))
  (:action shelve
    :parameters (?b - book ?p - place)
    :precondition (and (trolley-at ?p) (belongs ?b ?p) (loaded ?b) (scanned ?b))
    :effect (and (shelved ?b) (not (loaded ?b)))))
