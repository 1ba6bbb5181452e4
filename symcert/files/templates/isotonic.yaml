# Minimise 1/2 sum w (f(x) - y)^2 over f that are monotone in each coordinate.
symcert: 1
problem:
  kind: isotonic
  x: [1, 2, 3, 4]                # in the plane, [[0, 0], [1, 0], ...]
  y: [1, 4, 2, 5]
  weights: [1, 1, 1, 1]          # optional
  directions: [increasing]       # optional; increasing or decreasing, for each coordinate
solution:
  heights: [1, 3, 3, 5]          # one for each distinct input, in order of first appearance
  multipliers: {2->3: 1}         # i->j belongs to height_i <= height_j; points are numbered from 1
  loss: 1                        # optional
