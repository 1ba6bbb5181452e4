symcert: 1
title: The witness of unboundedness
summary: from a feasible point, a ray that stays feasible, descends and does not curve up goes below every level
notes: >-
  The rows are g ≤ 0, among which an equality counts twice and a bound once. The point v′ lies at the distance t along
  the ray d from v. Along it the objective has the slope s at v, and the curvature Q. T is any level.
theorem:
  indices: {variables: [i, j], rows: [k]}
  define:
    v'[i]: v[i] + t*d[i]
    f: sum(i, sum(j, H[i,j]*v[i]*v[j]))/2 + sum(i, b[i]*v[i]) + C
    f': sum(i, sum(j, H[i,j]*v'[i]*v'[j]))/2 + sum(i, b[i]*v'[i]) + C
    s: sum(i, sum(j, (H[i,j] + H[j,i])*v[j]*d[i]))/2 + sum(i, b[i]*d[i])
    Q: sum(i, sum(j, H[i,j]*d[i]*d[j]))
  assume:
    start: sum(j, A[k,j]*v[j]) + c[k] <= 0
    recedes: sum(j, A[k,j]*d[j]) <= 0
    descends: s < 0
    bends: Q <= 0
    forward: t >= 0
  show:
    feasible:
      that: sum(j, A[k,j]*v'[j]) + c[k] <= 0
      by: start + forward*recedes
    falls:
      that: f' <= f + t*s
      by: t^2*bends
    below:
      that: f' < T if t > (T - f)/s
      by: falls + descends*given1
