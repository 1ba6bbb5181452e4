# The raw heights are 1/8, 3/8, 1/16, 3/8. They rise twice, so points 1, 2 pool, and so do 3, 4.
symcert: 1
title: A density with two blocks
problem:
  kind: density
  x: [1, 2, 4, 5]
  counts: [1, 3, 1, 3]
solution:
  heights: [1/4, 1/4, 1/6, 1/6]   # a block's mass over its length
  multipliers: [1/2, 0, 5/4, 0]   # running sums of Δ - p/q, back at zero where a block ends
claims:
  - cdf[2] = empirical_cdf[2]     # the two meet at the end of a block
  - cdf[3] > empirical_cdf[3]
