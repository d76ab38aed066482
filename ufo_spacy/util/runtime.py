"""Settings of the process that save time: garbage collection, allocation and imports."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MAX_MMAP_THRESHOLD = 31 * 2**20
"""Just under the largest block by which glibc adjusts its thresholds. See `man mallopt`."""


@contextmanager
def disable_gc() -> Iterator[None]:
    """Disable the garbage collector. A filing allocates a million objects and no cycles."""
    # `gc.disable` would not last: srsly calls `gc.enable` whenever it reads a model's file.
    threshold, *_ = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        if threshold:
            gc.set_threshold(threshold)


def raise_mmap_threshold() -> None:
    """Make `malloc` reuse the memory of freed pages and arrays, which saves page faults.

    glibc does so for blocks up to the size of the largest that it has freed.
    """
    bytes(_MAX_MMAP_THRESHOLD)


@contextmanager
def defer_imports(*prefixes: str) -> Iterator[None]:
    """Delay until first use each import of a module whose name starts with one of `prefixes`.

    Before Python 3.15, which added lazy imports, this has no effect.
    """
    if sys.version_info >= (3, 15):
        mode, import_filter = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
        sys.set_lazy_imports_filter(lambda importer, name, fromlist: name.startswith(prefixes))
        sys.set_lazy_imports("all")
        try:
            yield
        finally:
            sys.set_lazy_imports(mode)
            sys.set_lazy_imports_filter(import_filter)
    else:
        yield
