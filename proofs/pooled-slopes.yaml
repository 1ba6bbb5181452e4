# A tempting method that is wrong, on the data of unequal-spacing.yaml. Pool the raw slopes 2 and -1
# with the gaps 1 and 2 as weights, which gives 0, and then fit the intercept, which gives 1.
# The fit is convex, but its loss of 2 exceeds the optimum by 2/19, so no witness exists.
symcert: 1
title: Pooling slopes is not least squares
problem:
  kind: regression
  x: [0, 1, 3]
  y: [0, 2, 0]
  weights: [1, 2, 1]
solution:
  heights: [1, 1, 1]
  chord_multipliers: {2: 1/2}  # point 1 needs 1/2, point 2 needs 2/3, and point 3 needs 1
  loss: 2
