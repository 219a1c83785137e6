; Parts go from machine to machine, each of which holds one.
(define (domain workshop)
  (:requirements :strips :typing)
  (:types part colour machine)
  (:predicates (on-bench ?p - part) (held ?p - part) (hand-free) (mounted ?p - part ?m - machine)
    (vacant ?m - machine) (drill ?m - machine) (sander ?m - machine) (sprayer ?m - machine)
    (loaded ?m - machine ?c - colour) (raw ?p - part) (drilled ?p - part) (smooth ?p - part)
    (painted ?p - part ?c - colour))
  (:action take
    :parameters (?p - part)
    :precondition (and (on-bench ?p) (hand-free))
    :effect (and (held ?p) (not (on-bench ?p)) (not (hand-free))))
  (:action put
    :parameters (?p - part)
    :precondition (and (held ?p))
    :effect (and (on-bench ?p) (hand-free) (not (held ?p))))
  (:action mount
    :parameters (?p - part ?m - machine)
    :precondition (and (held ?p) (vacant ?m))
    :effect (and (mounted ?p ?m) (hand-free) (not (held ?p)) (not (vacant ?m))))
  (:action unmount
    :parameters (?p - part ?m - machine)
    :precondition (and (mounted ?p ?m) (hand-free))
    :effect (and (held ?p) (vacant ?m) (not (mounted ?p ?m)) (not (hand-free))))
  (:action bore
    :parameters (?p - part ?m - machine)
    :precondition (and (mounted ?p ?m) (drill ?m) (raw ?p))
    :effect (and (drilled ?p) (not (smooth ?p))))
  (:action sand
    :parameters (?p - part ?m - machine)
    :precondition (and (mounted ?p ?m) (sander ?m) (raw ?p))
    :effect (and (smooth ?p)))
  (:action reload
    :parameters (?m - machine ?old ?new - colour)
    :precondition (and (sprayer ?m) (loaded ?m ?old))
    :effect (and (loaded ?m ?new) (not (loaded ?m ?old))))
  (:action spray
    :parameters (?p - part ?m - machine ?c - colour)
    :precondition (and (mounted ?p ?m) (loaded ?m ?c) (smooth ?p) (raw ?p))
    :effect (and (painted ?p ?c) (not (raw ?p)))))
