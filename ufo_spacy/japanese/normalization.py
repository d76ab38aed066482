"""Character width normalisation: Ａ１％ becomes A1%."""

import re
import unicodedata

_HALF_WIDTH_FORMS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **str.maketrans("\u3000\xa0￥￡〜∗", "  ¥£~*"),
}
_FULL_WIDTH = f"[{''.join(map(chr, _HALF_WIDTH_FORMS))}]"
# `re` scans quickly for a leading class, but not for a leading repeat.
_FULL_WIDTH_RUN = re.compile(f"{_FULL_WIDTH}{_FULL_WIDTH}*")
# The characters that NFKC converts in the same way. Once they are gone, it can skip most texts.
_FULL_WIDTH_ASCII_RUN = re.compile("[！-～\u3000\xa0][！-～\u3000\xa0]*")


def to_half_width(text: str) -> str:
    """Convert the full-width characters of `text` one for one, so that offsets stay valid."""
    # `str.translate` alone is several times slower on text that is mostly kana and kanji.
    return _FULL_WIDTH_RUN.sub(_translate_run, text)


def _translate_run(run: re.Match[str]) -> str:
    return run[0].translate(_HALF_WIDTH_FORMS)


def normalize_for_matching(text: str) -> str:
    """Return `text` in NFKC and without white space, for comparison."""
    half_width = _FULL_WIDTH_ASCII_RUN.sub(_translate_run, text)
    return "".join(unicodedata.normalize("NFKC", half_width).split())
