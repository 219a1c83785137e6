; Cars hold three people and serve some floors, so a trip may need a change.
(define (domain elevators)
  (:requirements :strips :typing)
  (:types floor car count person)
  (:predicates (stopped ?c - car ?f - floor) (serves ?c - car ?f - floor)
    (at ?p - person ?f - floor) (in ?p - person ?c - car) (load ?c - car ?n - count)
    (next ?less ?more - count))
  (:action ride
    :parameters (?c - car ?from ?to - floor)
    :precondition (and (stopped ?c ?from) (serves ?c ?to))
    :effect (and (stopped ?c ?to) (not (stopped ?c ?from))))
  (:action enter
    :parameters (?p - person ?c - car ?f - floor ?less ?more - count)
    :precondition (and (stopped ?c ?f) (at ?p ?f) (load ?c ?less) (next ?less ?more))
    :effect (and (in ?p ?c) (load ?c ?more) (not (at ?p ?f)) (not (load ?c ?less))))
  (:action leave
    :parameters (?p - person ?c - car ?f - floor ?less ?more - count)
    :precondition (and (stopped ?c ?f) (in ?p ?c) (load ?c ?more) (next ?less ?more))
    :effect (and (at ?p ?f) (load ?c ?less) (not (in ?p ?c)) (not (load ?c ?more)))))
