# Driving and the choice of arm are left to the concrete level.
operators:
  drive: null
  pick: pick ?i ?p
  put: put ?i ?p
  wipe: wipe ?t
predicates:
  robot-at: null
  free: null
