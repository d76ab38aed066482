"""A bounded cache for results that are derived from an index."""

from collections.abc import Callable, Hashable
from typing import cast


class ResultCache:
    """Stores at most `max_size` function results, and evicts the least recently used.

    Arguments are not stored, so the object that holds the cache can be an argument without
    forming a reference cycle.
    """

    def __init__(self, max_size: int) -> None:
        self._max_size = max_size
        self._results: dict[Hashable, object] = {}

    def get_or_compute[*Arguments, Result](
        self, compute: Callable[[*Arguments], Result], *arguments: *Arguments, key: Hashable = None
    ) -> Result:
        """Return `compute(*arguments)`. `key` must identify the arguments that vary."""
        key = (compute, key)
        result = self._results.pop(key) if key in self._results else compute(*arguments)
        self._results[key] = result
        if len(self._results) > self._max_size:
            del self._results[next(iter(self._results))]
        return cast(Result, result)
