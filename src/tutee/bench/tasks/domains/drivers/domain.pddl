; Vans move only with a driver, who can also walk.
(define (domain drivers)
  (:requirements :strips :typing)
  (:types town driver van parcel)
  (:predicates (road ?a ?b - town) (path ?a ?b - town) (stands ?d - driver ?t - town)
    (parked ?v - van ?t - town) (at ?p - parcel ?t - town) (in ?p - parcel ?v - van)
    (driving ?d - driver ?v - van) (vacant ?v - van))
  (:action load
    :parameters (?p - parcel ?v - van ?t - town)
    :precondition (and (parked ?v ?t) (at ?p ?t))
    :effect (and (in ?p ?v) (not (at ?p ?t))))
  (:action unload
    :parameters (?p - parcel ?v - van ?t - town)
    :precondition (and (parked ?v ?t) (in ?p ?v))
    :effect (and (at ?p ?t) (not (in ?p ?v))))
  (:action get-in
    :parameters (?d - driver ?v - van ?t - town)
    :precondition (and (parked ?v ?t) (stands ?d ?t) (vacant ?v))
    :effect (and (driving ?d ?v) (not (stands ?d ?t)) (not (vacant ?v))))
  (:action get-out
    :parameters (?d - driver ?v - van ?t - town)
    :precondition (and (parked ?v ?t) (driving ?d ?v))
    :effect (and (stands ?d ?t) (vacant ?v) (not (driving ?d ?v))))
  (:action drive
    :parameters (?v - van ?from ?to - town ?d - driver)
    :precondition (and (parked ?v ?from) (driving ?d ?v) (road ?from ?to))
    :effect (and (parked ?v ?to) (not (parked ?v ?from))))
  (:action walk
    :parameters (?d - driver ?from ?to - town)
    :precondition (and (stands ?d ?from) (path ?from ?to))
    :effect (and (stands ?d ?to) (not (stands ?d ?from)))))
