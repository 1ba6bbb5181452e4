# The positions of two-blocks.yaml with other counts. The raw heights are 1/8, 1/8, 1/16, 5/8.
# The last two pool to 1/4, which is above their left neighbour, so pooling runs on to the origin.
symcert: 1
title: Changed counts, and one block
problem:
  kind: density
  x: [1, 2, 4, 5]
  counts: [1, 1, 1, 5]
solution:
  heights: [1/5, 1/5, 1/5, 1/5]
  multipliers: [3/8, 3/4, 17/8, 0]
