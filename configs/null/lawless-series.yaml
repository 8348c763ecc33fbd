# Two time series, each a sum of bumps that has nothing to do with the other.
data:
  simulate:
    solution:
      x: >
        exp(-(t - 1.5)^2) - 0.8*exp(-(t - 4.2)^2/0.5) + 1.3*exp(-(t - 7.9)^2/2) +
        0.6*exp(-(t - 11.3)^2/0.4) - 1.1*exp(-(t - 13.6)^2/1.5) + 0.9*exp(-(t - 17.1)^2/0.6) -
        0.5*exp(-(t - 19)^2/0.8)
      y: >
        0.7*exp(-(t - 0.6)^2/0.5) + 1.2*exp(-(t - 3.6)^2/1.4) - 0.9*exp(-(t - 6.3)^2/0.4) +
        0.8*exp(-(t - 8.4)^2/0.5) - 1.2*exp(-(t - 10.7)^2/1.2) - 0.6*exp(-(t - 14.4)^2/0.4) +
        exp(-(t - 16)^2/0.9) + 0.7*exp(-(t - 18.8)^2/0.4)
    grid:
      t: {to: 20, points: 20000}
  noise: 0.1
  samples: 1000
expect: [none]
