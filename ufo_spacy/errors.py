"""The exceptions that the package raises."""

from importlib import import_module
from types import ModuleType
from unicodedata import category


class ReadError(ValueError):
    """An input is missing, unreadable or past a limit. The message is one line."""


class MissingComponentError(ValueError):
    """A Doc lacks an annotation that an earlier component should have set."""


class ReadWarning(UserWarning):
    """An input was read, but part of the filing is missing from the results."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or name the `extra` that installs it."""
    try:
        return import_module(module)
    except ImportError:
        raise ImportError(
            f'The module {module} is required: pip install "ufo_spacy[{extra}]"'
        ) from None


def escape_for_terminal(text: str) -> str:
    """Return `text` as one line without control characters or surrogates."""
    line = " ".join(text.splitlines())
    return "".join("\ufffd" if category(char) in ("Cc", "Cs") else char for char in line)
