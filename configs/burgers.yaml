# Burgers' equation from a unit spike, in closed form, as in Tod, Both and
# Kusters, Sparsistent Model Discovery.
data:
  simulate:
    equation: u_t = 0.1*u_xx - u*u_x
    solution:
      u: >
        let nu = 0.1;
        let r = exp(1/(2*nu)) - 1;
        let z = x/sqrt(4*nu*t);
        sqrt(nu/(pi*t)) * r*exp(-z^2) / (1 + r/2*erfc(z))
    grid:
      t: {from: 0.5, to: 5, points: 50}
      x: {from: -2, to: 3, points: 40}
  noise: 0.4
  samples: 2000
