# Bumps of many shapes that come and go on a plane.
data:
  simulate:
    solution:
      u: >
        exp(-(x - 1.5)^2 - (y - 1.8)^2/1.6 - (t - 1)^2/0.6) -
        0.9*exp(-(x - 4.3)^2/1.8 - (y - 1.4)^2/0.8 - (t - 2.1)^2/1.5) +
        1.2*exp(-(x - 4.4)^2/0.9 - (y - 4.5)^2/1.2 - (t - 3.1)^2/0.5) -
        0.7*exp(-(x - 1.7)^2/1.4 - (y - 4.2)^2/2 - (t - 2.6)^2/0.4) +
        0.8*exp(-(x - 3.6)^2/2.2 - (y - 4)^2/0.7 - (t - 0.7)^2/1.2) +
        0.6*exp(-(x - 1.9)^2/0.7 - (y - 1.3)^2 - (t - 3.4)^2/0.9)
    grid:
      t: {to: 4, points: 61}
      x: {to: 6, points: 80}
      y: {to: 6, points: 80}
  noise: 0.2
  samples: 5000
expect: [none]
