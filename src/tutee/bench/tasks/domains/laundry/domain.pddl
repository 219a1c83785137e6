; Garments are washed one at a time, hung up to dry, folded and put in their drawers.
(define (domain laundry)
  (:requirements :strips :typing)
  (:types garment washer drawer)
  (:predicates (dirty ?g - garment) (washing ?g - garment ?w - washer) (vacant ?w - washer)
    (soaped ?w - washer) (wet ?g - garment) (dry ?g - garment) (folded ?g - garment)
    (open ?d - drawer) (shut ?d - drawer) (in ?g - garment ?d - drawer))
  (:action soap
    :parameters (?w - washer)
    :precondition (and (vacant ?w))
    :effect (and (soaped ?w)))
  (:action load
    :parameters (?g - garment ?w - washer)
    :precondition (and (dirty ?g) (vacant ?w) (soaped ?w))
    :effect (and (washing ?g ?w) (not (dirty ?g)) (not (vacant ?w)) (not (soaped ?w))))
  (:action unload
    :parameters (?g - garment ?w - washer)
    :precondition (and (washing ?g ?w))
    :effect (and (wet ?g) (vacant ?w) (not (washing ?g ?w))))
  (:action hang
    :parameters (?g - garment)
    :precondition (and (wet ?g))
    :effect (and (dry ?g) (not (wet ?g))))
  (:action fold
    :parameters (?g - garment)
    :precondition (and (dry ?g))
    :effect (and (folded ?g) (not (dry ?g))))
  (:action pull
    :parameters (?d - drawer)
    :precondition (and (shut ?d))
    :effect (and (open ?d) (not (shut ?d))))
  (:action push
    :parameters (?d - drawer)
    :precondition (and (open ?d))
    :effect (and (shut ?d) (not (open ?d))))
  (:action stow
    :parameters (?g - garment ?d - drawer)
    :precondition (and (folded ?g) (open ?d))
    :effect (and (in ?g ?d) (not (folded ?g)))))
