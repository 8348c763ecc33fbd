# Two fields on a line, with bumps at unrelated places and times.
data:
  simulate:
    solution:
      u: >
        exp(-(x - 1.5)^2 - (t - 3.6)^2/0.6) - 0.9*exp(-(x - 3.5)^2/1.6 - (t - 1.2)^2/0.5) +
        1.1*exp(-(x - 6.5)^2/0.7 - (t - 2.3)^2) - 0.7*exp(-(x - 8.4)^2/1.2 - (t - 4.1)^2/0.4) +
        0.6*exp(-(x - 8.8)^2/0.6 - (t - 0.8)^2/0.7)
      v: >
        0.8*exp(-(x - 1.2)^2/0.7 - (t - 1)^2/0.8) + 1.2*exp(-(x - 4.6)^2/1.3 - (t - 3.9)^2/0.5) -
        exp(-(x - 2.7)^2/0.8 - (t - 2.6)^2/0.4) - 0.7*exp(-(x - 6.1)^2/1.8 - (t - 0.9)^2/0.6) +
        0.9*exp(-(x - 8.3)^2/0.9 - (t - 2.5)^2/0.7)
    grid:
      t: {to: 5, points: 101}
      x: {to: 10, points: 256}
  noise: 0.1
  samples: 4000
expect: [none]
