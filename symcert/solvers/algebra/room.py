"""The limit on the size of exact answers. FLINT ends the process when memory runs out, so solvers stop before that."""

import numpy as np

from symcert.errors import UndecidedError
from symcert.exact.column import Column

MOST_BITS = 1_200_000_000
"""In all the numbers of one solution or factorisation. Finding and checking them takes up to `COPIES` of that room."""
COPIES = 20
FEW_COPIES = 8
"""Least squares on a line takes about so many times the room of its heights, to solve and to check."""


class NoRoomError(UndecidedError):
    """An exact solve stopped before it ran out of memory."""


def require_room(bits: int, copies: int = COPIES, error: type[UndecidedError] = NoRoomError) -> None:
    """A solver that is known to hold fewer copies may have more bits. After a NoRoomError a fit suggests a gap."""
    if bits > (most := MOST_BITS * COPIES // copies):
        raise error(f"the exact solution needs over {most // 8_000_000} MB for its digits")


def require_room_for(column: Column, copies: int = COPIES) -> None:
    """For a number at each entry that is as long as its denominator."""
    lengths = np.array([bottom.bit_length() for bottom in column.bottoms.tolist()])
    require_room(int(lengths[column.which].sum()), copies)
