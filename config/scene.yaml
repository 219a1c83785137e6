# The simulator's table when no scene is given. `look` numbers it from the camera's left.
objects:
  - {name: mug, category: mug, at: [0.5, -0.25], yaw_deg: 60, color: [0.9, 0.45, 0.15]}
  - {name: cup, category: cup, at: [0.64, -0.02], color: [0.3, 0.7, 0.35]}
  - {name: can, category: can, at: [0.45, 0.24], color: [0.2, 0.45, 0.85]}
