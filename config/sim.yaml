# What changes when the stack drives its own simulator.
/**:
  ros__parameters:
    use_sim_time: true
    confirm: false
    speed: 0.6
    arm:
      wrench: external_wrench
