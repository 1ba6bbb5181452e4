symcert: 1
title: "Format version 1: program"
problem:
  kind: program
  variables: [u, v]
  maximize: u*v - u^2 - v^2
  constraints: {total: u + v == 2, cap: u <= 1/2}
solution:
  values: {u: 1/2, v: 3/2}
  multipliers: {total: -5/2, cap: 3}
  loss: -7/4
