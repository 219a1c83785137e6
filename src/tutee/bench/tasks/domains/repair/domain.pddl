; Each device is clamped, opened with its screwdriver and given a new battery.
(define (domain repair)
  (:requirements :strips :typing)
  (:types device battery driver)
  (:predicates (queued ?d - device) (clamped ?d - device) (clamp-free) (holding ?t - driver)
    (hand-free) (fits ?t - driver ?d - device) (shut ?d - device) (open ?d - device)
    (flat ?d - device) (hollow ?d - device) (spare ?b - battery) (powered ?d - device)
    (returned ?d - device))
  (:action clamp
    :parameters (?d - device)
    :precondition (and (queued ?d) (clamp-free))
    :effect (and (clamped ?d) (not (queued ?d)) (not (clamp-free))))
  (:action take
    :parameters (?t - driver)
    :precondition (and (hand-free))
    :effect (and (holding ?t) (not (hand-free))))
  (:action hang
    :parameters (?t - driver)
    :precondition (and (holding ?t))
    :effect (and (hand-free) (not (holding ?t))))
  (:action unscrew
    :parameters (?d - device ?t - driver)
    :precondition (and (clamped ?d) (shut ?d) (holding ?t) (fits ?t ?d))
    :effect (and (open ?d) (not (shut ?d))))
  (:action screw
    :parameters (?d - device ?t - driver)
    :precondition (and (clamped ?d) (open ?d) (holding ?t) (fits ?t ?d))
    :effect (and (shut ?d) (not (open ?d))))
  (:action prise
    :parameters (?d - device)
    :precondition (and (open ?d) (flat ?d))
    :effect (and (hollow ?d) (not (flat ?d))))
  (:action insert
    :parameters (?b - battery ?d - device)
    :precondition (and (open ?d) (hollow ?d) (spare ?b))
    :effect (and (powered ?d) (not (hollow ?d)) (not (spare ?b))))
  (:action release
    :parameters (?d - device)
    :precondition (and (clamped ?d) (shut ?d))
    :effect (and (returned ?d) (clamp-free) (not (clamped ?d)))))
