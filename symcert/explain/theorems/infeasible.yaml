symcert: 1
title: The witness of infeasibility
summary: multipliers under which the rows add up to a positive constant show that no point is feasible
notes: The rows are g ≤ 0, among which an equality counts twice and a bound once. The point v is any point.
theorem:
  indices: {variables: [j], rows: [k]}
  define:
    g[k]: sum(j, A[k,j]*v[j]) + c[k]
  assume:
    sign: lambda[k] >= 0
    cancel: sum(k, lambda[k]*A[k,j]) == 0
    positive: sum(k, lambda[k]*c[k]) > 0
    worst:
      that: g[k] <= G
      says: take for G the largest of the rows at v
  show:
    total:
      that: sum(k, lambda[k])*G > 0
      by: v[j]*cancel + positive + sign*worst
    violated:
      that: G > 0
      says: so v breaks some row
      by: [contradiction, total + given1*sum(k, sign)]
