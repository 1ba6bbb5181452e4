# equal-spacing.yaml with any weight u on each end and v in the middle.
# The fit stays flat, at the weighted mean of the responses.
symcert: 1
title: A bump under any symmetric weights
problem:
  kind: regression
  parameters: [u, v]
  assume: [u > 0, v > 0]  # these also keep 2u + v from vanishing
  x: [0, 1, 2]
  y: [0, 1, 0]
  weights: [u, v, u]
solution:
  heights: [v/(2u + v), v/(2u + v), v/(2u + v)]
  slopes: [0, 0, 0]
  multipliers: {2->1: u*v/(2u + v), 2->3: u*v/(2u + v)}
  loss: u*v/(2u + v)
claims:
  - 0 < heights[2] < 1
