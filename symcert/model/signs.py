"""The signs of a column's entries, throughout a region of the parameters."""

import numpy as np

from symcert.errors import UndecidedError
from symcert.exact.column import Array, Column
from symcert.exact.region import Region
from symcert.exact.relations import SIGNS, Relation


def suspects(values: Column, operator: str) -> list[int]:
    """Where `value operator 0` may fail: everywhere among symbolic values, and where it does among numbers."""
    if values.symbolic:
        return list(range(len(values)))
    return list(values.places_outside(SIGNS[operator]).tolist())


def signs_throughout(values: Column, region: Region, what: str) -> Array:
    """For each value, 0 if it is always zero, and otherwise 1 if it is never negative or −1 if it is never positive."""
    if not values.symbolic:
        return values.signs()
    signs = []
    for value in values:
        above, below = (region.proves(Relation(value, operator)) for operator in (">=", "<="))
        if not above and not below:
            raise UndecidedError(f"{what}, {value}, is not known to keep one sign; split the case where it is 0")
        signs.append(int(above) - int(below))
    return np.array(signs, np.int64)
