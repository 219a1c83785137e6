objects:
  - {name: mug, category: mug, at: [0.58, -0.22], yaw_deg: -80, color: orange}
  - {name: can, category: can, at: [0.55, 0.25], color: royalblue}
  - {name: bowl, category: bowl, seed: 2, at: [0.4, 0.05], color: white}
