$data
def slopes : List (List Rat) := $slopes
def slope (i k : Nat) := slopes[i]![k]!

/-- 1 for a convex fit, and -1 for a concave one. -/
def sign : Rat := $sign
/-- The bounds on the slopes, if any, for each coordinate. -/
def slopeMin : List (Option Rat) := $slope_min
def slopeMax : List (Option Rat) := $slope_max

/-- (3): the plane of slope ζ i through each height passes under every other height (over it, if concave).
Rows that share an input are thereby forced to share a height. -/
def Feasible (θ : Nat → R) (ζ : Nat → Nat → R) : Prop :=
  (∀ i < n, ∀ j < n, sign * (θ i + ∑ k < d, ζ i k * (x j k - x i k) - θ j) ≤ 0) ∧
  ∀ i < n, ∀ k < d, (∀ low ∈ slopeMin[k]!, (low : Rat) ≤ ζ i k) ∧ ∀ high ∈ slopeMax[k]!, ζ i k ≤ (high : Rat)

/-- The fit is feasible, no feasible competitor has a smaller loss, and one that ties has the same heights. -/
def Optimal : Prop :=
  Feasible (R := R) (height ·) (slope · ·) ∧ loss (R := R) (height ·) = (least : R) ∧
  ∀ (θ : Nat → R) ζ, Feasible θ ζ → least ≤ loss θ ∧ (loss θ = least → ∀ i < n, θ i = height i)

$lemmas
$flow
def pull (i k : Nat) := ∑ e ∈ leaving i, e.amount * (x e.j k - x i k)

theorem feasible : Feasible (R := R) (height ·) (slope · ·) := by
  have h : (∀ i < n, ∀ j < n, sign * (height i + ∑ k < d, slope i k * (x j k - x i k) - height j) ≤ 0) ∧
      ∀ i < n, ∀ k < d, (∀ low ∈ slopeMin[k]!, low ≤ slope i k) ∧ ∀ high ∈ slopeMax[k]!, slope i k ≤ high :=
    ⟨by decide +kernel, by decide +kernel⟩
  into_field R at h
  exact h
/-- (7). -/
theorem tight : sign * sign = 1 ∧ ∀ e ∈ flow, 0 ≤ sign * e.amount ∧
    height e.i + ∑ k < d, slope e.i k * (x e.j k - x e.i k) = height e.j := by decide +kernel
/-- (9), but for slopes that are at a bound. -/
theorem stationary : ∀ i < n, ∀ k < d,
    (0 < pull i k → slope i k ∈ slopeMin[k]!) ∧ (pull i k < 0 → slope i k ∈ slopeMax[k]!) := by decide +kernel

theorem optimal : Optimal (R := R) := by
  refine ⟨feasible, loss_height, fun θ ζ ⟨planes, bounds⟩ => no_better θ ?_⟩
  have tight := tight; into_field R at tight
  refine le_trans (b := ∑ e ∈ flow, ∑ k < d, e.amount * (x e.j k - x e.i k) * (ζ e.i k - slope e.i k)) ?_ ?_
  · rw [sum_comm]
    refine sum_nonneg fun k hk => ?_
    rw [← sum_by (·.i) (fun i e => e.amount * (x e.j k - x i k) * (ζ i k - slope i k)) flow n (ends · · |>.1)]
    refine sum_nonneg fun i hi => ?_
    rw [List.mem_range] at hi hk
    have ⟨up, down⟩ := stationary i hi k hk
    have ⟨low, high⟩ := bounds i hi k hk
    have low := low _ ∘ up; have high := high _ ∘ down
    rw [pull] at low high; into_field R at low; into_field R at high
    rw [← sum_mul, ← leaving]
    generalize ∑ e ∈ leaving i, (e.amount : R) * (x e.j k - x i k) = r at low high
    clear tight planes bounds up down
    by_cases zero : r = 0
    · rw [zero, Semiring.zero_mul]; exact le_refl _
    · exact OrderedRing.mul_nonneg_iff.2 (by grind)
  · refine sum_le fun e he => ?_
    have ⟨nonneg, touches⟩ := tight.2 e he
    have := OrderedRing.mul_nonpos_of_nonneg_of_nonpos nonneg (planes _ (ends e he).1 _ (ends e he).2)
    have split : ∑ k < d, e.amount * (x e.j k - x e.i k) * (ζ e.i k - slope e.i k) = e.amount *
        (∑ k < d, ζ e.i k * (x e.j k - x e.i k) - ∑ k < d, (slope e.i k : R) * (x e.j k - x e.i k)) := by
      rw [← sum_sub, mul_sum]; exact sum_congr (by grind)
    have signs (a b : R) : sign * a * (sign * b) = a * b := by have := tight.1; grind
    rw [signs] at this
    rw [split, ← touches]; grind
