"""Reads the titles of officers."""

import re

from ufo_spacy.datasets.standard.listings import join_items
from ufo_spacy.datasets.text import normalize_text

TITLE = "(?:取締役|執行役員?|監査役|監査等委員|副?[会社]長|副?頭取|専務|常務|C[A-Z]{1,2}O)"
"""Matches a title: director, executive officer, auditor, chairman, president and so on."""

# A title or a duty ends like these: 本部長 (division head), 委員 (member), 担当 (in charge of).
_TITLE_END = re.compile(rf"(?:{TITLE}(?<![専常]務)|[長員]|担当|管掌|責任者|統括)\)?$")
# What completes the title before it: a rank (代表取締役 社長), 兼 (and), or the rest of a word.
_COMPLETION = re.compile(
    r"副?[会社]長|副?頭取|専務|常務|[ぁ-ん兼及、・(会員長室付役部本]|補佐|代[理行]|担当|管掌"
)


def parse_titles(text: str) -> str | None:
    """Return the titles in `text`, separated by spaces. A title that wraps is joined."""

    def is_boundary(item: str, rest: str) -> bool:
        return bool(_TITLE_END.search(item) and not _COMPLETION.match(normalize_text(rest) or "("))

    return join_items(re.sub("[ \u3000]+(?=[^\x00-ɏ])", "\n", text), is_boundary)
