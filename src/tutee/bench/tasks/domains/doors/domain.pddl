; One thing at a time is carried through rooms, some of which need a key.
(define (domain doors)
  (:requirements :strips :typing)
  (:types room key thing)
  (:predicates (in ?r - room) (next ?a ?b - room) (open ?r - room) (locked ?r - room)
    (opens ?k - key ?r - room) (key-at ?k - key ?r - room) (has ?k - key) (at ?t - thing ?r - room)
    (carrying ?t - thing) (free))
  (:action go
    :parameters (?from ?to - room)
    :precondition (and (in ?from) (next ?from ?to) (open ?to))
    :effect (and (in ?to) (not (in ?from))))
  (:action pocket
    :parameters (?k - key ?r - room)
    :precondition (and (in ?r) (key-at ?k ?r))
    :effect (and (has ?k) (not (key-at ?k ?r))))
  (:action unlock
    :parameters (?from ?to - room ?k - key)
    :precondition (and (in ?from) (next ?from ?to) (locked ?to) (has ?k) (opens ?k ?to))
    :effect (and (open ?to) (not (locked ?to))))
  (:action pick
    :parameters (?t - thing ?r - room)
    :precondition (and (in ?r) (at ?t ?r) (free))
    :effect (and (carrying ?t) (not (at ?t ?r)) (not (free))))
  (:action drop
    :parameters (?t - thing ?r - room)
    :precondition (and (in ?r) (carrying ?t))
    :effect (and (at ?t ?r) (free) (not (carrying ?t)))))
