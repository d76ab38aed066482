"""The result of checking one figure."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

type Status = Literal["ok", "mismatch", "unverified"]


class Finding(Struct, frozen=True):
    """An amount in the prose or a total in a table, and whether the tables confirm it.

    `text` is the figure as printed, within `doc.text[start:end]`. `sentence` is an amount's
    sentence, or a total's labels. `stated` and `expected` are in base units of `unit`, and a
    change that the prose calls a fall is negative. `cell_ids` are the cells that give `expected`;
    for a total, its own cell comes first. An unverified figure has no `expected`.
    """

    kind: Literal["amount", "total"]
    status: Status
    text: str
    sentence: str
    stated: Decimal
    expected: Decimal | None
    cell_ids: tuple[str, ...]
    unit: str | None
    start: int
    end: int
    section: tuple[str, ...]
