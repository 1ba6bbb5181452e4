-- The variables v 0, v 1, … are $names.
def n := $n

/-- The objective as written: constant + linear·v + vᵀ hessian v / 2. -/
def constant : Rat := $constant
def linear : List Rat := $linear
def hessian : List (List Rat) := $hessian
def dot (a : List Rat) (v : Nat → R) : R := ∑ i < n, a[i]! * v i
def objective (v : Nat → R) : R := constant + dot linear v + (∑ i < n, v i * dot hessian[i]! v) / 2
/-- 1 to minimise it, and -1 to maximise it. -/
def sign : Rat := $sign

inductive Relation | le | eq | ge deriving DecidableEq
structure Constraint where
  (left : List Rat) (relation : Relation) (right : Rat)

/-- Each says that left·v is ≤, = or ≥ the number on the right. -/
def constraints : List Constraint := $constraints

def Feasible (v : Nat → R) : Prop := ∀ c ∈ constraints,
  (c.relation ≠ .ge → dot c.left v ≤ c.right) ∧ (c.relation ≠ .le → c.right ≤ dot c.left v)
