# Convex regression on a line, in the chord form (11), which needs no slopes.
symcert: 1
problem:
  kind: regression
  x: [0, 1, 3]
  y: [0, 2, 0]
  weights: [1, 2, 1]             # optional
solution:
  heights: [24/19, 20/19, 12/19]
  # By the number of the middle point of three neighbours. With gaps h before it and k after it, the constraint is
  # -k height_before + (h + k) height_middle - h height_after <= 0. Points left out are zero.
  chord_multipliers: {2: 12/19}
