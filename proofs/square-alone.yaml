# Slopes are not unique. Every M >= 0 certifies the same heights, and M = 0 is the flat fit.
# At the centre the planes (4) give -M/2, so the heights do not fix that prediction.
symcert: 1
title: A square alone, with slopes as steep as one likes
problem:
  kind: regression
  parameters: [M]
  assume: [M >= 0]
  x: [[0, 0], [1, 0], [0, 1], [1, 1]]
  y: [0, 0, 0, 0]
solution:
  heights: [0, 0, 0, 0]
  slopes: [[-M, 0], [0, -M], [0, M], [M, 0]]  # each plane falls away from one side of the square
  multipliers: {}                             # the responses are fitted exactly
  loss: 0
claims:
  - heights[1] + slopes[1][1]/2 + slopes[1][2]/2 = -M/2  # the first plane at the centre
