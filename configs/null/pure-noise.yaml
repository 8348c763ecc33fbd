# Noise and nothing else.
data:
  simulate:
    solution:
      u: 0
    grid:
      t: {to: 1, points: 101}
      x: {to: 1, points: 256}
  noise_floor: 1
  samples: 2000
expect: [none]
