# two-blocks.yaml with its positions multiplied by 3. By (G5) the blocks stay.
symcert: 1
title: Two blocks, scaled by 3
problem:
  kind: density
  x: [3, 6, 12, 15]
  counts: [1, 3, 1, 3]
solution:
  heights: [1/12, 1/12, 1/18, 1/18]  # divided by 3
  multipliers: [3/2, 0, 15/4, 0]     # multiplied by 3
