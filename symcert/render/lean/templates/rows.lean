structure Row where
  (x : List Rat) (y weight : Rat)
  deriving Inhabited

/-- The data as given: ⟨input, response, weight⟩. -/
def rows : List Row := $rows

def n := rows.length
def d := $d
def x (i k : Nat) := rows[i]!.x[k]!
def y (i : Nat) := rows[i]!.y
def w (i : Nat) := rows[i]!.weight

/-- The loss (1) of a height θ i for each row i. -/
def loss (θ : Nat → R) : R := ∑ i < n, w i * (θ i - y i) ^ 2 / 2

/-- The fit, row by row, and its loss. -/
def heights : List Rat := $heights
def height (i : Nat) := heights[i]!
def least : Rat := $loss
