; Each seat is wiped, and gets a plate and a folded napkin.
(define (domain laying)
  (:requirements :strips :typing)
  (:types place seat plate napkin)
  (:predicates (near ?p - place) (belongs ?s - seat ?p - place) (stored ?x - object ?p - place)
    (holding ?x - object) (hand-free) (crumbs ?s - seat) (wiped ?s - seat) (has-plate ?s - seat)
    (has-napkin ?s - seat) (folded ?n - napkin))
  (:action go
    :parameters (?from ?to - place)
    :precondition (and (near ?from))
    :effect (and (near ?to) (not (near ?from))))
  (:action wipe
    :parameters (?s - seat ?p - place)
    :precondition (and (near ?p) (belongs ?s ?p) (crumbs ?s) (hand-free))
    :effect (and (wiped ?s) (not (crumbs ?s))))
  (:action take
    :parameters (?x - object ?p - place)
    :precondition (and (near ?p) (stored ?x ?p) (hand-free))
    :effect (and (holding ?x) (not (stored ?x ?p)) (not (hand-free))))
  (:action fold
    :parameters (?n - napkin)
    :precondition (and (holding ?n))
    :effect (and (folded ?n)))
  (:action lay-plate
    :parameters (?x - plate ?s - seat ?p - place)
    :precondition (and (near ?p) (belongs ?s ?p) (wiped ?s) (holding ?x))
    :effect (and (has-plate ?s) (hand-free) (not (holding ?x))))
  (:action lay-napkin
    :parameters (?n - napkin ?s - seat ?p - place)
    :precondition (and (near ?p) (belongs ?s ?p) (has-plate ?s) (holding ?n) (folded ?n))
    :effect (and (has-napkin ?s) (hand-free) (not (holding ?n)))))
