# One Korteweg-de Vries soliton also obeys u_t = -2*u_x.
data:
  simulate:
    equation: u_t = -6*u*u_x - u_xxx
    solution:
      u: sech((x - 2*t)/sqrt(2))^2
    grid:
      t: {to: 3, points: 101}
      x: {from: -5, to: 11, points: 256}
  noise: 0.2
  samples: 2000
expect: [ambiguous]
