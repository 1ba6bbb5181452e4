"""What a problem keeps of the frame or table that it came from: the names of its columns, and its index."""

from collections.abc import Mapping, Sequence
from typing import Any

from symcert.errors import InputError, counted, inside
from symcert.exact.labels import Labelled, index_of, names_of
from symcert.exact.lists import entries
from symcert.model.frozen import locked
from symcert.model.keys import require_keys

type Names = Mapping[str, tuple[str, ...]]
"""For some keywords of a problem, the names of their columns."""


def own_names(given: Mapping[str, Any]) -> Names:
    names: Names = locked({key: found for key, item in given.items() if (found := names_of(item))})
    return names


def read_names(stated: Any, fields: Mapping[str, Any]) -> Names:
    """Names for some of a problem's `fields`, which must be as many as those have columns."""
    found = {}
    for key, item in require_keys(stated, [*fields, "weights", "height_min", "height_max"]).items():
        with inside(key):
            names, width = [item] if isinstance(item, str) else entries(item), fields.get(key)
            count = len(width) if isinstance(width, tuple) else 1
            if len(names) != count or not all(isinstance(name, str) for name in names):
                raise InputError(f"expected {counted(count, 'name')}")
            found[key] = tuple(names)
    return found


def shared_index(given: Mapping[str, Any]) -> Any:
    """The pandas index of those that have one. Rows are paired by position, so all must have the same."""
    indexes = [(key, index) for key, item in given.items() if (index := index_of(item)) is not None]
    for key, index in indexes[1:]:
        if len(index) == len(indexes[0][1]) and not index.equals(indexes[0][1]):
            raise InputError(
                f"its index differs from that of {indexes[0][0]}, so their rows may not belong together; align them "
                "with .loc or .reindex, or pair them by position with .to_numpy()",
                key,
            )
    return indexes[0][1] if indexes else None


def require_index(own: Any, given: Mapping[str, Any]) -> None:
    """Refuse new values for the rows of a problem whose index is `own`, if they come under another."""
    shared_index({"the problem's rows": _Rows(own), **given})


class _Rows(Labelled):
    def __init__(self, index: Any) -> None:
        self.row_labels = index


def in_order_of(names: Sequence[str] | None, given: Any) -> Any:
    """A value for each input. A pandas Series that is labelled by text is matched with the inputs' `names`."""
    if (index := index_of(given)) is None or not any(isinstance(label, str) for label in index):
        return given
    labels = list(map(str, index))
    if sorted(labels) != sorted(names or ()) or len(set(labels)) < len(labels):
        known = f"are {', '.join(names)}" if names else "have no names"
        raise InputError(f"it is labelled {', '.join(labels)}, but the inputs {known}; give a list to go by position")
    values = entries(given)
    return [values[labels.index(name)] for name in names or ()]
