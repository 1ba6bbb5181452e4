$data
/-- No point meets the constraints. -/
def Infeasible : Prop := ∀ v : Nat → R, ¬ Feasible v

$lemmas
$duality
theorem infeasible : Infeasible (R := R) := fun v hv => by
  have h : bound < 0 ∧ ∀ i < n, combined i = 0 := by decide +kernel
  into_field R at h
  have := combination v hv
  rw [range_congr (g := fun _ => 0) fun i hi => by rw [h.2 i hi, Semiring.zero_mul], sum_zero] at this
  exact not_le.2 h.1 this
