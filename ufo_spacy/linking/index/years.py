"""The fiscal years that a text names, and those that each cell belongs to."""

import datetime
import re
from collections.abc import Iterable, Iterator

import numpy as np

from ufo_spacy.japanese.dates import find_dates
from ufo_spacy.japanese.period_names import find_period_names
from ufo_spacy.linking.amounts.periods import FiscalClock
from ufo_spacy.linking.index.tables import LinkIndex
from ufo_spacy.util.arrays import Ints, factorize_items

THIS_YEAR, LAST_YEAR = 1, 2
_MAX_AGE = 8

# Follows the base of a comparison: 末に比べ (against the end of), から (from), と同 (the same as).
_COMPARISON = re.compile("[期末]{0,2}(?:比|に比|と比|と同|に対|から|より)")
# Follows the start of a range, 以降 (and later), or its end, 以前 (and earlier).
_RANGE = re.compile("[期末]{0,2}(?:(?P<later>以降|以後)|以前|まで)")
_CONJUNCTION = re.compile(r"[期末]{0,2}\s*(?:及び|および|並びに|ならびに|と|、|・)\s*")


class YearIndex:
    """Represents years as bit sets, in which bit `n` is `n` years before the report's own."""

    def __init__(self, index: LinkIndex, clock: FiscalClock) -> None:
        self._clock = clock
        labels = np.flatnonzero(~index.is_value)
        keys, key_indices = factorize_items(index.keys.cell[labels].tolist())
        texts = [index.keys.texts[key] for key in keys]
        names = (name for text in texts for name in find_period_names(text))
        self._current_term = max((name.number for name in names if name.form == "term"), default=0)
        ends, end_indices = factorize_items([f.period_end if f else None for f in index.facts])
        years = np.array([_encode_age(self._get_date_age(end)) for end in ends], dtype=int)
        years = years[end_indices]
        years[labels] = self.find_years(texts)[key_indices]
        header_years = np.append(years, 0)[index.col_labels.T].max(axis=0)
        self.cell_years = np.where(years > 0, years, header_years)

    def find_years(self, texts: Iterable[str]) -> Ints:
        """Return the year that each text names last, with the years that "and" joins to it."""
        distinct, text_indices = factorize_items(texts)
        return np.array(list(map(self._parse_years, distinct)), dtype=np.int64)[text_indices]

    def _parse_years(self, text: str) -> int:
        if "年" not in text and "期" not in text:
            return 0
        years, next_start = 0, None
        for start, end, age in sorted(self._find_ages(text), key=lambda item: -item[0]):
            if next_start is not None and not _CONJUNCTION.fullmatch(text, end, next_start):
                break
            if _COMPARISON.match(text, end):
                continue
            year, next_start = _encode_age(age), start
            years |= year
            if year and (bound := _RANGE.match(text, end)):
                years |= year - 1 if bound["later"] else 2**_MAX_AGE - year
        return years

    def _get_date_age(self, date: datetime.date | None) -> int | None:
        """Return the age of the fiscal year that contains `date`."""
        end_month = self._clock.end_month
        if not (date and end_month):
            return None
        return (end_month - date.year * 12 - date.month) // 12

    def _find_ages(self, text: str) -> Iterator[tuple[int, int, int | None]]:
        """Yield the offsets and the age of each period name and date in `text`."""
        names = find_period_names(text)
        for start, end, form, number, *_ in names:
            is_term = form == "term"
            age = self._current_term - number if is_term else self._clock.parse_age(text[start:end])
            yield start, end, age
        name_starts = {name.start for name in names}
        for date in find_dates(text):
            if date.start not in name_starts:
                yield date.start, date.end, self._get_date_age(date.date)


def _encode_age(age: int | None) -> int:
    return 0 if age is None or age < 0 else 1 << min(age, _MAX_AGE)
