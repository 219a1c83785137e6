; Satellites power and calibrate an instrument, then turn to take images.
(define (domain satellite)
  (:requirements :strips :typing)
  (:types satellite instrument mode direction)
  (:predicates (carries ?s - satellite ?i - instrument) (supports ?i - instrument ?m - mode)
    (reference ?i - instrument ?d - direction) (pointing ?s - satellite ?d - direction)
    (spare-power ?s - satellite) (powered ?i - instrument) (calibrated ?i - instrument)
    (imaged ?d - direction ?m - mode))
  (:action turn
    :parameters (?s - satellite ?from ?to - direction)
    :precondition (and (pointing ?s ?from))
    :effect (and (pointing ?s ?to) (not (pointing ?s ?from))))
  (:action switch-on
    :parameters (?i - instrument ?s - satellite)
    :precondition (and (carries ?s ?i) (spare-power ?s))
    :effect (and (powered ?i) (not (calibrated ?i)) (not (spare-power ?s))))
  (:action switch-off
    :parameters (?i - instrument ?s - satellite)
    :precondition (and (carries ?s ?i) (powered ?i))
    :effect (and (spare-power ?s) (not (powered ?i))))
  (:action calibrate
    :parameters (?i - instrument ?s - satellite ?d - direction)
    :precondition (and (carries ?s ?i) (reference ?i ?d) (pointing ?s ?d) (powered ?i))
    :effect (and (calibrated ?i)))
  (:action shoot
    :parameters (?d - direction ?m - mode ?i - instrument ?s - satellite)
    :precondition (and (carries ?s ?i) (supports ?i ?m) (calibrated ?i) (powered ?i)
      (pointing ?s ?d))
    :effect (and (imaged ?d ?m))))
