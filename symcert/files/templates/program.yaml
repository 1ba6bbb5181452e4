# A linear or convex quadratic objective under linear constraints.
symcert: 1
problem:
  kind: program
  variables: [u, v]
  minimize: u^2 + 2*v^2          # or maximize, which minimises the negative
  constraints:                   # a <= b and a == b stand for a - b, and a >= b for b - a
    demand: u + v >= 3
    capacity: u <= 5
solution:
  values: {u: 2, v: 1}
  multipliers: {demand: 4}       # by name; those left out are zero
  loss: 6                        # optional; the objective as written
