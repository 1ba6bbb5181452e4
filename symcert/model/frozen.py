"""What was checked cannot change afterwards, nor seem to."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, NoReturn

import numpy as np


class Frozen:
    """Attributes are set once, and only symcert defines subclasses."""

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith("symcert."):
            parent = cls.__mro__[1].__name__
            raise TypeError(f"{parent} cannot be subclassed: the kernel would judge {cls.__name__} as a plain {parent}")

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):
            raise AttributeError(f"{type(self).__name__} is immutable")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("problems and certificates are immutable: change a copy, and give it to their .replace(...)")


class _List(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = append = extend = insert = _refuse
    pop = remove = clear = sort = reverse = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class _Dict(dict[Any, Any]):
    __setitem__ = __delitem__ = __ior__ = pop = popitem = clear = update = setdefault = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def locked(item: Any) -> Any:
    """A list, a dict or an array that refuses changes, which would otherwise look as if they were proved."""
    if isinstance(item, np.ndarray):
        item.flags.writeable = False
    if isinstance(item, list):
        return _List(map(locked, item))
    return _Dict(item) if isinstance(item, dict) else item


def fixed[T](method: Callable[[Any], T]) -> cached_property[T]:
    """A cached property whose value is locked."""
    return cached_property(wraps(method)(lambda self: locked(method(self))))
