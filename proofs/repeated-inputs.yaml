# Five rows at three inputs. The problem keeps the rows; the solution speaks of the three points.
symcert: 1
title: Repeated inputs
problem:
  kind: regression
  x: [0, 0, 1, 1, 3]
  y: [0, 2, 1, 3, 0]
  weights: [1, 3, 2, 2, 1]
solution:
  heights: [63/34, 25/17, 12/17]
  chord_multipliers: {2: 12/17}  # c is 3 at the merged responses, and 4/4 + 9/4 + 1/1 = 17/4
  loss: 18/17 + 7/2              # the merged loss, plus the constant of (2)
claims:
  - weights[1] = weights[2] = 4
  - responses[1] = 3/2
  - constant = 7/2
