"""A dictionary that also answers to the keys that earlier releases used."""

from collections.abc import Mapping
from typing import Any


class Renamed(dict[str, Any]):
    """Lists only its present keys, and finds a value by a former key too.

    Examples
    --------
    >>> numbers = Renamed({"training errors": 2}, former={"mistakes": "training errors"})
    >>> numbers, numbers["mistakes"]
    ({'training errors': 2}, 2)
    """

    def __init__(self, items: Mapping[str, Any], former: Mapping[str, str]) -> None:
        super().__init__(items)
        self._former = former

    def __missing__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return self[self._former[key]]

    def __contains__(self, key: Any) -> bool:
        return key in self.keys() or self._former.get(key) in self.keys()

    def get(self, key: str, default: Any = None) -> Any:
        """The value of a present or former key, or else the default."""
        return self[key] if key in self else default  # noqa: SIM401 (this is get)

    def copy(self) -> "Renamed":
        """A copy that answers to the same keys."""
        return Renamed(self, self._former)
