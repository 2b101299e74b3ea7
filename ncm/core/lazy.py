"""A cached property for records that there are very many of. That of Python 3.11 takes a lock for each first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):  # noqa: N801, as `property` is
    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute, self._name, self.__doc__ = compute, compute.__name__, compute.__doc__

    def __get__(self, record: object, _: object = None) -> _Value:
        value = record.__dict__[self._name] = self._compute(record)
        return value
