# Bumps that come and go at unrelated places and times.
data:
  simulate:
    solution:
      u: >
        exp(-(x - 2)^2 - (t - 1)^2) - 0.8*exp(-(x - 5)^2/2 - 2*(t - 2.5)^2) +
        1.2*exp(-(x - 8)^2/1.5 - (t - 3.5)^2/0.7) + 0.7*exp(-(x - 3)^2/0.8 - (t - 4)^2/0.5) -
        0.6*exp(-(x - 7.5)^2/0.6 - (t - 1)^2/0.6)
    grid:
      t: {to: 5, points: 101}
      x: {to: 10, points: 256}
  noise: 0.2
  samples: 2000
expect: [none]
