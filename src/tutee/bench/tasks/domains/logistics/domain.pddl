; Trucks carry parcels within a city, and planes between airports.
(define (domain logistics)
  (:requirements :strips :typing)
  (:types city place thing - object airport - place parcel vehicle - thing truck plane - vehicle)
  (:predicates (at ?t - thing ?p - place) (in ?x - parcel ?v - vehicle)
    (within ?p - place ?c - city))
  (:action load
    :parameters (?x - parcel ?v - vehicle ?p - place)
    :precondition (and (at ?x ?p) (at ?v ?p))
    :effect (and (in ?x ?v) (not (at ?x ?p))))
  (:action unload
    :parameters (?x - parcel ?v - vehicle ?p - place)
    :precondition (and (in ?x ?v) (at ?v ?p))
    :effect (and (at ?x ?p) (not (in ?x ?v))))
  (:action drive
    :parameters (?t - truck ?from ?to - place ?c - city)
    :precondition (and (at ?t ?from) (within ?from ?c) (within ?to ?c))
    :effect (and (at ?t ?to) (not (at ?t ?from))))
  (:action fly
    :parameters (?v - plane ?from ?to - airport)
    :precondition (and (at ?v ?from))
    :effect (and (at ?v ?to) (not (at ?v ?from)))))
