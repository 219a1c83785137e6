# A bin, a raised platform, and a second camera on the wrist.
fixtures:
  - {name: bin, kind: bin, at: [0.5, -0.2], size: [0.34, 0.3, 0.1], color: steelblue}
  - {name: platform, kind: platform, at: [0.52, 0.22], size: [0.3, 0.28, 0.14], color: gray}
objects:
  - {name: can, category: can, at: [0.48, -0.22], color: red}
  - {name: apple, category: apple, at: [0.57, 0.27], color: green}
cameras: [{at: [0.98, 0.1, 0.9]}, {wrist: true}]
