# The reaction sin(3*u) changes sign too often for a polynomial of degree 5.
data:
  simulate:
    equation: u_t = 0.1*u_xx + 2*sin(3*u)
    initial:
      u: 2.2*sin(x) + 1.2*cos(3*x + 1)
    grid:
      t: {to: 1, points: 101}
      x: {period: 2*pi, points: 256}
  noise: 0.2
  samples: 2000
expect: [none]
