; Rovers sample soil, photograph sites and report from where the lander is in sight.
(define (domain rover)
  (:requirements :strips :typing)
  (:types rover site)
  (:predicates (at ?r - rover ?s - site) (track ?from ?to - site) (in-sight ?s - site)
    (soil ?s - site) (has-drill ?r - rover) (has-camera ?r - rover) (marker ?s - site)
    (empty ?r - rover) (full ?r - rover) (focused ?r - rover) (analysed ?r - rover ?s - site)
    (pictured ?r - rover ?s - site) (soil-reported ?s - site) (picture-reported ?s - site))
  (:action drive
    :parameters (?r - rover ?from ?to - site)
    :precondition (and (at ?r ?from) (track ?from ?to))
    :effect (and (at ?r ?to) (not (at ?r ?from))))
  (:action sample
    :parameters (?r - rover ?s - site)
    :precondition (and (at ?r ?s) (soil ?s) (has-drill ?r) (empty ?r))
    :effect (and (analysed ?r ?s) (full ?r) (not (empty ?r)) (not (soil ?s))))
  (:action dump
    :parameters (?r - rover)
    :precondition (and (full ?r))
    :effect (and (empty ?r) (not (full ?r))))
  (:action focus
    :parameters (?r - rover ?s - site)
    :precondition (and (at ?r ?s) (marker ?s) (has-camera ?r))
    :effect (and (focused ?r)))
  (:action photograph
    :parameters (?r - rover ?s - site)
    :precondition (and (at ?r ?s) (focused ?r))
    :effect (and (pictured ?r ?s) (not (focused ?r))))
  (:action report-soil
    :parameters (?r - rover ?s ?here - site)
    :precondition (and (at ?r ?here) (in-sight ?here) (analysed ?r ?s))
    :effect (and (soil-reported ?s)))
  (:action report-picture
    :parameters (?r - rover ?s ?here - site)
    :precondition (and (at ?r ?here) (in-sight ?here) (pictured ?r ?s))
    :effect (and (picture-reported ?s))))
