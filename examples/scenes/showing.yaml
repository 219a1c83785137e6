objects:
  - {name: tray, category: tray, at: [0.5, 0.2], yaw_deg: 90, color: tan}
  - {name: one, category: can, at: [0.45, -0.22], color: royalblue}
  - {name: other, category: can, seed: 1, at: [0.62, -0.1], color: firebrick}
  - {name: apple, category: apple, at: [0.38, -0.07], color: green}
person:
  moves: [{object: one, to: [0.5, 0.14]}, {object: other, to: [0.5, 0.26]}]
