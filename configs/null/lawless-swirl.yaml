# A pattern that sways back and forth.
data:
  simulate:
    solution:
      u: sin(x + 1.5*sin(1.7*t + 0.3*x)) + 0.5*cos(0.13*x*t + 2*t)
    grid:
      t: {to: 5, points: 101}
      x: {to: 10, points: 256}
  noise: 0.2
  samples: 2000
expect: [none]
