"""The corrections of the active-set method, made in floats where each exact one would take seconds.

In a large fit some cut may be implied by others to within 1e-12, and the search cannot tell that it is slack. Holding
all of them tight takes huge multipliers, of either sign, and floats see that well enough.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from symcert.exact.column import Array, Index
from symcert.progress import report
from symcert.solvers.planes.basis import well_conditioned
from symcert.solvers.planes.cuts import Cuts

_ROUNDS = 60
_SLANT = 1e-4
"""Scaling the weights down by so much brings the system's condition near that of the cuts, rather than its square."""


def sifted(cuts: Cuts, multipliers: Array, values: Array, weights: Array) -> tuple[Index, Array]:
    """The cuts that remain, with their multipliers. `values` are the cuts' own, and all is in the search's units."""
    m, kept, multipliers = len(weights), np.arange(len(cuts)), multipliers.copy()
    rows = cuts.rows_in_floats(m)
    for _ in range(_ROUNDS):
        report(f"sifting: {len(kept)} active inequalities")
        basic = kept[well_conditioned(cuts[kept], m)]
        system = sparse.block_array([[sparse.diags_array(_SLANT * weights), rows[basic].T], [rows[basic], None]])
        try:
            change = splu(system.tocsc()).solve(np.append(np.zeros(m), -values[basic]))[m:] / _SLANT
        except RuntimeError:
            break
        falls = -change / multipliers[basic]
        if not falls.max(initial=0) > 1:
            break
        multipliers[basic] += change / falls.max()
        kept = kept[(kept != basic[falls.argmax()]) & (multipliers[kept] > 0)]
    return kept, multipliers[kept]
