# Plane waves whose frequencies follow no dispersion relation: near wavenumbers go
# opposite ways.
data:
  simulate:
    solution:
      u: >
        sin(x + 2*t) + 0.9*sin(1.1*x - 1.7*t + 1) + 0.6*sin(1.9*x + 0.9*t + 2) +
        0.6*sin(2.1*x - 2.8*t) + 0.5*sin(0.4*x - 3*t + 0.5)
    grid:
      t: {to: 5, points: 101}
      x: {to: 10, points: 256}
  noise: 0.2
  samples: 2000
expect: [none]
