; Robots with two grippers carry balls between rooms.
(define (domain grippers)
  (:requirements :strips :typing)
  (:types room ball robot gripper)
  (:predicates (in ?r - robot ?a - room) (at ?b - ball ?a - room) (part ?g - gripper ?r - robot)
    (free ?g - gripper) (carries ?g - gripper ?b - ball))
  (:action move
    :parameters (?r - robot ?from ?to - room)
    :precondition (and (in ?r ?from))
    :effect (and (in ?r ?to) (not (in ?r ?from))))
  (:action pick
    :parameters (?r - robot ?g - gripper ?b - ball ?a - room)
    :precondition (and (part ?g ?r) (in ?r ?a) (at ?b ?a) (free ?g))
    :effect (and (carries ?g ?b) (not (at ?b ?a)) (not (free ?g))))
  (:action drop
    :parameters (?r - robot ?g - gripper ?b - ball ?a - room)
    :precondition (and (part ?g ?r) (in ?r ?a) (carries ?g ?b))
    :effect (and (at ?b ?a) (free ?g) (not (carries ?g ?b)))))
