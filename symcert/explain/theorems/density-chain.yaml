symcert: 1
title: "The chain (G4): a certificate proves its density the most likely, and the only one"
summary: conditions (G1) and (G3) give the chain (G4), so the heights are optimal and unique
notes: >-
  The positions have the gaps Δ and the masses p. A competitor q′ with a zero height has likelihood zero, so take one
  that has none. For an increasing density, number the positions from the right.
theorem:
  indices: {m: [j, k]}
  define:
    ell: sum(j, p[j]*log(q[j]))
    ell': sum(j, p[j]*log(q'[j]))
  assume:
    masses: p[j] > 0
    whole: sum(j, p[j]) == 1
    heights: q[j] > 0
    balance: {that: "eta[j] - eta[j-1] == Delta[j] - p[j]/q[j]", label: G3a}
    sign: {that: "eta[j] >= 0", label: G3b}
    start: {that: "eta[0] == 0", label: G3c}
    positive: q'[j] > 0
    mass: {that: "sum(j, Delta[j]*q'[j]) == 1", label: G1a}
    falling: {that: "q'[j] >= q'[j+1]", label: G1b}
    end: {that: "q'[m+1] == 0", label: G1c}
  show:
    tangent:
      that: ell' - ell <= sum(j, p[j]*(q'[j]/q[j] - 1))
      label: G4a
      says: the competitor gains at most this
      by: masses*log_tangent(q'[j]/q[j])
    parts:
      that: sum(j, p[j]*(q'[j]/q[j] - 1)) == -sum(j, eta[j]*(q'[j] - q'[j+1]))
      label: G4b
      says: summation by parts
      by: q'[j]*balance + mass + whole + telescope(sum(j, eta[j-1]*q'[j])) + eta[m]*end + q'[1]*start
    optimal:
      that: ell' <= ell
      label: G4c
      says: so it is no more likely
      by: tangent + parts + sign*falling
    ratio:
      that: q'[k]/q[k] == 1 if ell' >= ell
      by:
        - contradiction
        - masses[k]*log_strict(q'[k]/q[k]) + others(sum(j, masses*log_tangent(q'[j]/q[j])), k)
        - given1 + parts + sign*falling
    unique:
      that: q'[k] == q[k] if ell' >= ell
      says: one that does as well has the same heights
      by: q[k]*ratio
  cites:
    - a decreasing density can be replaced by the steps through its values at the positions, rescaled (G1)
