# Korteweg-de Vries: a cosine breaks into solitons, as in Zabusky and Kruskal's
# experiment but with more dispersion.
data:
  simulate:
    equation: u_t = -u*u_x - 0.0025*u_xxx
    initial:
      u: cos(pi*x)
    grid:
      t: {to: 1.5, points: 101}
      x: {period: 2, points: 256}
  noise: 0.2
  samples: 2000
