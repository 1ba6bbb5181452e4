attribute [local instance] Semiring.natCast Ring.intCast

/-- The numbers 1, …, m. An index is one of them, and an array is a function of its indices. -/
def members : Nat → List R
  | 0 => []
  | m + 1 => members m ++ [(m : R) + 1]

def total (f : R → R) : List R → R
  | [] => 0
  | a :: rest => f a + total f rest
-- A sum takes in the product after its comma, and stops at the next + or -.
notation "∑ " i:max " ≤ " m ", " term:67 => total (fun i => term) (members m)

open Classical in def greater (s t : R) : R := if s ≤ t then t else s
open Classical in def lesser (s t : R) : R := if s ≤ t then s else t
def absolute (t : R) : R := greater t (-t)
