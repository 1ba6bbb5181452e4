$data
/-- For each coordinate, 1 if the fit must increase along it, and -1 if it must decrease. -/
def directions : List Rat := $directions
abbrev Precedes (i j : Nat) : Prop := ∀ k < d, directions[k]! * x i k ≤ directions[k]! * x j k

/-- Rows that share an input precede each other, and so share a height. -/
def Feasible (θ : Nat → R) : Prop := ∀ i < n, ∀ j < n, Precedes i j → θ i ≤ θ j

/-- The fit is feasible, no feasible competitor has a smaller loss, and one that ties is the fit. -/
def Optimal : Prop :=
  Feasible (R := R) (height ·) ∧ loss (R := R) (height ·) = (least : R) ∧
  ∀ θ : Nat → R, Feasible θ → least ≤ loss θ ∧ (loss θ = least → ∀ i < n, θ i = height i)

$lemmas
$flow
theorem feasible : ∀ i < n, ∀ j < n, Precedes i j → height i ≤ height j := by decide +kernel
/-- (7). -/
theorem tight : ∀ e ∈ flow, Precedes e.i e.j ∧ 0 ≤ e.amount ∧ height e.i = height e.j := by decide +kernel

theorem optimal : Optimal (R := R) := by
  refine ⟨fun i hi j hj h => (cast_le _ _).1 (feasible i hi j hj h), loss_height, fun θ ordered => ?_⟩
  refine no_better θ (sum_nonneg fun e he => ?_)
  have ⟨precedes, h⟩ := tight e he
  into_field R at h
  have := ordered _ (ends e he).1 _ (ends e he).2 precedes
  exact OrderedRing.mul_nonneg h.1 (by grind)
