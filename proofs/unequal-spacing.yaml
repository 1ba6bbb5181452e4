# The chord constraint is c = -2 θ1 + 3 θ2 - θ3 <= 0, and c is 6 at the responses.
# Projecting onto c = 0 in the weighted norm takes μ = 6 / (4/1 + 9/2 + 1/1) = 12/19.
symcert: 1
title: Unequal spacing and weights
problem:
  kind: regression
  x: [0, 1, 3]
  y: [0, 2, 0]
  weights: [1, 2, 1]
solution:
  heights: [24/19, 20/19, 12/19]           # y - μ (-2, 3, -1) / w
  slopes: [-4/19, -4/19, -4/19]            # one line, f(x) = (24 - 4x)/19
  multipliers: {2->1: 24/19, 2->3: 12/19}  # μ times the gap on the other side, so that (9) holds
  loss: 36/19
claims:
  - loss < 2                               # better than pooled-slopes.yaml
