objects:
  - {name: mug, category: mug, at: [0.5, 0.22], yaw_deg: 60, color: orange}
  - {name: can, category: can, at: [0.45, -0.2], color: royalblue}
  - {name: bowl, category: bowl, seed: 2, at: [0.62, 0.0], color: white}
person: {points_at: can, stands: [0.9, -0.7]}
