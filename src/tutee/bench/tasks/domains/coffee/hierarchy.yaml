# Driving is left to the concrete level, and places drop out of the steps.
operators:
  drive: null
  take: take ?m
  fill: fill ?m
  serve: serve ?m ?g
predicates:
  waiter-at: null
