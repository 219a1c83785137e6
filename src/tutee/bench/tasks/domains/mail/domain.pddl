; Letters are collected, stamped at the office if need be, and delivered.
(define (domain mail)
  (:requirements :strips :typing)
  (:types street house letter)
  (:predicates (in ?s - street) (leads ?a ?b - street) (office ?s - street)
    (posted ?l - letter ?s - street) (bagged ?l - letter) (stamped ?l - letter)
    (stands ?h - house ?s - street) (addressed ?l - letter ?h - house) (delivered ?l - letter))
  (:action cycle
    :parameters (?from ?to - street)
    :precondition (and (in ?from) (leads ?from ?to))
    :effect (and (in ?to) (not (in ?from))))
  (:action collect
    :parameters (?l - letter ?s - street)
    :precondition (and (in ?s) (posted ?l ?s))
    :effect (and (bagged ?l) (not (posted ?l ?s))))
  (:action stamp
    :parameters (?l - letter ?s - street)
    :precondition (and (in ?s) (office ?s) (bagged ?l))
    :effect (and (stamped ?l)))
  (:action deliver
    :parameters (?l - letter ?h - house ?s - street)
    :precondition (and (in ?s) (stands ?h ?s) (addressed ?l ?h) (bagged ?l) (stamped ?l))
    :effect (and (delivered ?l) (not (bagged ?l)))))
