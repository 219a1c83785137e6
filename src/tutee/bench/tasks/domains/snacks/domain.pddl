; Sandwiches go to children on trays. Some children need them free of gluten.
(define (domain snacks)
  (:requirements :strips :typing)
  (:types child bread filling sandwich tray place)
  (:constants kitchen - place)
  (:predicates (unused-bread ?b - bread) (unused-filling ?f - filling) (safe-bread ?b - bread)
    (safe-filling ?f - filling) (unmade ?s - sandwich) (made ?s - sandwich) (safe ?s - sandwich)
    (on ?s - sandwich ?t - tray) (at ?t - tray ?p - place) (allergic ?c - child)
    (tolerant ?c - child) (waiting ?c - child ?p - place) (fed ?c - child))
  (:action make
    :parameters (?s - sandwich ?b - bread ?f - filling)
    :precondition (and (unmade ?s) (unused-bread ?b) (unused-filling ?f))
    :effect (and (made ?s) (not (unmade ?s)) (not (unused-bread ?b)) (not (unused-filling ?f))))
  (:action make-safe
    :parameters (?s - sandwich ?b - bread ?f - filling)
    :precondition (and (unmade ?s) (unused-bread ?b) (unused-filling ?f) (safe-bread ?b)
      (safe-filling ?f))
    :effect (and (made ?s) (safe ?s) (not (unmade ?s)) (not (unused-bread ?b))
      (not (unused-filling ?f))))
  (:action put
    :parameters (?s - sandwich ?t - tray)
    :precondition (and (made ?s) (at ?t kitchen))
    :effect (and (on ?s ?t) (not (made ?s))))
  (:action carry
    :parameters (?t - tray ?from ?to - place)
    :precondition (and (at ?t ?from))
    :effect (and (at ?t ?to) (not (at ?t ?from))))
  (:action feed
    :parameters (?c - child ?s - sandwich ?t - tray ?p - place)
    :precondition (and (tolerant ?c) (waiting ?c ?p) (on ?s ?t) (at ?t ?p))
    :effect (and (fed ?c) (not (on ?s ?t))))
  (:action feed-safe
    :parameters (?c - child ?s - sandwich ?t - tray ?p - place)
    :precondition (and (allergic ?c) (waiting ?c ?p) (on ?s ?t) (safe ?s) (at ?t ?p))
    :effect (and (fed ?c) (not (on ?s ?t)))))
