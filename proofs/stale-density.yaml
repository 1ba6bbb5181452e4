# The certificate of two-blocks.yaml, kept after the counts changed to those of changed-counts.yaml.
# The heights are still a decreasing density of mass one, but no longer the most likely.
symcert: 1
title: A stale density certificate
problem:
  kind: density
  x: [1, 2, 4, 5]
  counts: [1, 1, 1, 5]
solution:
  heights: [1/4, 1/4, 1/6, 1/6]
  multipliers: [1/2, 0, 5/4, 0]
