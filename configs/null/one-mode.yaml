# One decaying Fourier mode also obeys u_t = -0.4*u and u_t = -0.025*u_xxxx.
data:
  simulate:
    equation: u_t = 0.1*u_xx
    solution:
      u: exp(-0.4*t)*sin(2*x)
    grid:
      t: {to: 4, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
expect: [ambiguous]
