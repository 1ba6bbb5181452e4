def gradient (i : Nat) := linear[i]! + ∑ j < n, hessian[i]![j]! * value j
def curvature (u : Nat → R) : R := ∑ i < n, u i * dot hessian[i]! u

theorem feasible : Feasible (R := R) (value ·) := by
  have h : ∀ c ∈ constraints, (c.relation ≠ .ge → ∑ i < n, c.left[i]! * value i ≤ c.right) ∧
      (c.relation ≠ .le → c.right ≤ ∑ i < n, c.left[i]! * value i) := by decide +kernel
  into_field R at h
  exact h

theorem dot_add (a : List Rat) (u v : Nat → R) : dot a (fun i => u i + v i) = dot a u + dot a v := by
  simp only [dot, Semiring.left_distrib, sum_add]

/-- Taylor's formula at the given point. -/
theorem expansion (u : Nat → R) :
    objective (fun i => value i + u i) = objective (R := R) (value ·) + ∑ i < n, gradient i * u i + curvature u / 2 := by
  have symmetric : ∀ i < n, ∀ j < n, hessian[i]![j]! = hessian[j]![i]! := by decide +kernel
  have swap : ∑ i < n, value i * dot hessian[i]! u = ∑ i < n, u i * dot (R := R) hessian[i]! (value ·) := by
    simp only [dot, mul_sum]; rw [sum_comm]
    exact range_congr fun i hi => range_congr fun j hj => by rw [symmetric i hi j hj]; clear symmetric; grind
  have slope : ∑ i < n, gradient i * u i = dot linear u + ∑ i < n, u i * dot (R := R) hessian[i]! (value ·) := by
    simp only [gradient, dot, cast_add, cast_sum, cast_mul, ← sum_add]; exact sum_congr (by clear symmetric; grind)
  simp only [objective, curvature, dot_add, Semiring.left_distrib, Semiring.right_distrib, sum_add, swap, slope]
  clear symmetric; grind
