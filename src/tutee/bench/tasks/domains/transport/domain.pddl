; Vans of limited room carry parcels along roads.
(define (domain transport)
  (:requirements :strips :typing)
  (:types town van parcel level)
  (:predicates (road ?from ?to - town) (parked ?v - van ?t - town) (at ?x - parcel ?t - town)
    (in ?x - parcel ?v - van) (room ?v - van ?l - level) (next ?less ?more - level))
  (:action drive
    :parameters (?v - van ?from ?to - town)
    :precondition (and (parked ?v ?from) (road ?from ?to))
    :effect (and (parked ?v ?to) (not (parked ?v ?from))))
  (:action load
    :parameters (?x - parcel ?v - van ?t - town ?less ?more - level)
    :precondition (and (parked ?v ?t) (at ?x ?t) (next ?less ?more) (room ?v ?more))
    :effect (and (in ?x ?v) (room ?v ?less) (not (at ?x ?t)) (not (room ?v ?more))))
  (:action unload
    :parameters (?x - parcel ?v - van ?t - town ?less ?more - level)
    :precondition (and (parked ?v ?t) (in ?x ?v) (next ?less ?more) (room ?v ?less))
    :effect (and (at ?x ?t) (room ?v ?more) (not (in ?x ?v)) (not (room ?v ?less)))))
