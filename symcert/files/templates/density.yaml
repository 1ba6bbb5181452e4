# The decreasing density of greatest likelihood, on [origin, infinity).
symcert: 1
problem:
  kind: density
  x: [1, 2, 4, 5]                # each above the origin
  counts: [1, 3, 1, 3]           # optional
  origin: 0                      # optional
solution:
  # One entry for each distinct position, in increasing order. A height holds on the interval that ends there.
  heights: [1/4, 1/4, 1/6, 1/6]
  multipliers: [1/2, 0, 5/4, 0]  # eta of (G3): each is the one before, plus gap - (count/total)/height
