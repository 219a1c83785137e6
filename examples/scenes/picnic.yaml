objects:
  - {name: bottle, category: bottle, at: [0.42, 0.22], color: seagreen}
  - {name: plate, category: plate, seed: 7, at: [0.58, -0.14], color: white}
  - {name: apple, category: apple, at: [0.63, 0.15], color: crimson}
