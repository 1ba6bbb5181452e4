structure Edge where
  (i j : Nat) (amount : Rat)

/-- The multipliers λ_ij, between rows. For a concave fit they are negated. -/
def flow : List Edge := $flow

def leaving (i : Nat) := flow.filter (Nat.beq ·.i i)
def entering (i : Nat) := flow.filter (Nat.beq ·.j i)

theorem sum_by (key : Edge → Nat) (f : Nat → Edge → R) (l : List Edge) (n : Nat) (h : ∀ e ∈ l, key e < n) :
    ∑ i < n, sum (f i) (l.filter fun e => Nat.beq (key e) i) = ∑ e ∈ l, f (key e) e := by
  have single (e n) : ∑ i < n, (if key e = i then f i e else 0) = if key e < n then f (key e) e else 0 := by
    induction n with
    | zero => simp [sum]
    | succ n ih => rw [sum_succ]; grind
  have filtered (i) : sum (f i) (l.filter fun e => Nat.beq (key e) i) = ∑ e ∈ l, if key e = i then f i e else 0 := by
    clear h; induction l <;> grind [sum, Nat.beq_eq]
  simp only [filtered]
  rw [sum_comm]
  exact sum_congr fun e he => by rw [single, if_pos (h e he)]

theorem positive : ∀ i < n, 0 < w i := by decide +kernel
theorem ends : ∀ e ∈ flow, e.i < n ∧ e.j < n := by decide +kernel
/-- (8). -/
theorem balanced : ∀ i < n, w i * (height i - y i) = ∑ e ∈ entering i, e.amount - ∑ e ∈ leaving i, e.amount := by
  decide +kernel

theorem loss_height : loss (R := R) (height ·) = (least : R) := by
  have h : ∑ i < n, w i * (height i - y i) ^ 2 / 2 = least := by decide +kernel
  into_field R at h
  exact h

/-- (10): it is enough that a competitor, measured from the fit, rises along the flow. -/
theorem no_better (θ : Nat → R) (h : 0 ≤ ∑ e ∈ flow, e.amount * ((θ e.j - height e.j) - (θ e.i - height e.i))) :
    least ≤ loss θ ∧ (loss θ = least → ∀ i < n, θ i = height i) := by
  have positive := positive; into_field R at positive
  have balanced := balanced; into_field R at balanced
  have into := sum_by (·.j) (fun i e => e.amount * (θ i - height i)) flow n fun e he => (ends e he).2
  have out := sum_by (·.i) (fun i e => e.amount * (θ i - height i)) flow n fun e he => (ends e he).1
  have identity : loss θ - loss (R := R) (height ·) - ∑ i < n, w i * (θ i - height i) ^ 2 / 2
      = ∑ e ∈ flow, e.amount * (θ e.j - height e.j) - ∑ e ∈ flow, e.amount * (θ e.i - height e.i) := by
    rw [← into, ← out, loss, loss, ← sum_sub, ← sum_sub, ← sum_sub]
    refine range_congr fun i hi => ?_
    have := balanced i hi
    rw [← sum_mul, ← sum_mul, ← entering, ← leaving]; grind
  rw [← sum_sub, loss_height] at identity
  replace h : (0 : R) ≤ loss θ - least - ∑ i < n, w i * (θ i - height i) ^ 2 / 2 := by
    rw [identity]; exact le_trans h (sum_le fun e _ => by grind)
  clear into out identity balanced
  have strict (i) (hi : i < n) (ne : θ i - height i ≠ 0) : 0 < w i * (θ i - height i) ^ 2 / 2 := by
    have := OrderedRing.mul_pos (positive i hi) (OrderedRing.sq_pos ne); grind
  have squares : ∀ i ∈ List.range n, 0 ≤ w i * (θ i - height i) ^ 2 / 2 := fun i hi => by
    have := OrderedRing.mul_nonneg (le_of_lt (positive i (List.mem_range.1 hi))) (OrderedRing.sq_nonneg (a := θ i - height i))
    grind
  have := sum_nonneg squares
  refine ⟨by grind, fun _ i hi => ?_⟩
  have := le_sum squares i (List.mem_range.2 hi); have := strict i hi; grind
