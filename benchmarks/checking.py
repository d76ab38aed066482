"""Measures `check_figures` on real reports: false alarms, and recall of planted errors.

    python benchmarks/checking.py DIRECTORY

DIRECTORY holds one filing per entry. Every mismatch in an unchanged report counts as a false
alarm. Errors are planted in a processed report's records, so the pipeline runs once per filing.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ufo_spacy.checking import check_report
from ufo_spacy.checking.amounts import check_amounts
from ufo_spacy.checking.totals import check_totals
from ufo_spacy.japanese.normalization import to_half_width
from ufo_spacy.japanese.numbers import find_amounts
from ufo_spacy.linking.amounts.matching import AmountMatcher, Mention
from ufo_spacy.linking.amounts.quantities import Size, get_step
from ufo_spacy.records import Fact, Paragraph, Report, Table
from ufo_spacy.tables.notes.resolution import get_statement_title

WRONG_UNITS = {"百万円": "千円", "千円": "百万円", "億円": "百万円", "万円": "円"}
OPPOSITES = {"増加": "減少", "減少": "増加", "増": "減", "減": "増", "上昇": "低下", "低下": "上昇"}
DIRECTION = re.compile(rf"[)）の、\s]*({'|'.join(OPPOSITES)})(?![価損]|[加少]?要因)")
BALANCE_SHEET = re.compile("貸借対照表|財政状態計算書")
PLANT_COUNT_PER_BALANCE_SHEET = 3


class Trial(NamedTuple):
    """One planted error. `is_material` is false if it is as small as rounding can be."""

    group: str
    error: str
    is_material: bool
    is_reported: bool


def change_digit(text: str, rng: random.Random) -> str | None:
    indices = [index for index, letter in enumerate(text) if letter.isdigit()]
    index = rng.choice(indices)
    digits = "123456789" if index == indices[0] else "0123456789"
    return text[:index] + rng.choice(digits.replace(text[index], "")) + text[index + 1 :]


def swap_digits(text: str, rng: random.Random) -> str | None:
    pairs = [m.start() for m in re.finditer(r"(?=(\d)(?!\1)\d)", text)]
    pairs = [i for i in pairs if text[i + 1] != "0" or any(map(str.isdigit, text[:i]))]
    if not pairs:
        return None
    index = rng.choice(pairs)
    return text[:index] + text[index + 1] + text[index] + text[index + 2 :]


def format_like(mention: Mention, value: float) -> str | None:
    """Print `value` with the precision of `mention`, in one unit."""
    size = mention.claim.size
    if size.unit == "ratio":
        return f"{abs(value) * 100:.1f}%"
    units = {1e3: "千円", 1e6: "百万円", 1e8: "億円"}
    if size.unit == "JPY" and size.step in units:
        return f"{int(abs(value) / size.step):,}{units[size.step]}"
    return None


def plant_in_prose(error: str, mention: Mention, line: Paragraph, rng: random.Random) -> str | None:
    """Return the text of `line` from `mention` on, with `error`, or None if it does not apply."""
    start, end = mention.start - line.start, mention.end - line.start
    text, rest = to_half_width(line.text[start:end]), line.text[end:]
    quantity = mention.explanations[0].quantity
    changed = None
    if error == "changed digit":
        changed = change_digit(text, rng)
    elif error == "swapped digits":
        changed = swap_digits(text, rng)
    elif error == "other number":
        changed = format_like(
            mention, quantity.value * rng.choice([rng.uniform(0.5, 0.9), rng.uniform(1.1, 1.5)])
        )
    elif error == "last year" and quantity.age == 0 and not quantity.base:
        previous = quantity.series.get_level(1)
        changed = format_like(mention, previous.value) if previous and previous.value else None
    elif error == "wrong unit" and (match := re.fullmatch(r"([\d,. ]+)(\D+)", text)):
        changed = match[1] + WRONG_UNITS[match[2]] if match[2] in WRONG_UNITS else None
    elif error == "opposite direction" and (match := DIRECTION.match(rest)):
        return text + rest[: match.start(1)] + OPPOSITES[match[1]] + rest[match.end(1) :]
    return changed + rest if changed else None


PROSE_ERRORS = (
    "changed digit",
    "swapped digits",
    "last year",
    "wrong unit",
    "opposite direction",
    "other number",
)


def run_prose_trials(report: Report, rng: random.Random) -> Iterator[Trial]:
    """Plant each kind of error once in each paragraph of the management discussion."""
    lines = [p for p in report.paragraphs if any("経営者による" in title for title in p.section)]
    report = replace(report, paragraphs=tuple(lines))
    matcher = AmountMatcher(report)
    for error in PROSE_ERRORS:
        planted: dict[int, Mention] = {}
        new_lines = []
        # Each line gets its own range of offsets, since a planted error can lengthen it.
        for line in lines:
            mentions = [m for m in matcher.find_mentions(line) if m.explanations]
            rng.shuffle(mentions)
            text = line.text
            for mention in mentions:
                if tail := plant_in_prose(error, mention, line, rng):
                    text = line.text[: mention.start - line.start] + tail
                    planted[mention.start + line.start] = mention
                    break
            new_lines.append(replace(line, text=text, start=2 * line.start, end=2 * line.end))
        findings = {f.start: f for f in check_amounts(replace(report, paragraphs=tuple(new_lines)))}
        for start, mention in planted.items():
            finding, quantity = findings.get(start), mention.explanations[0].quantity
            amount = next(find_amounts(finding.text)) if finding else mention.amount
            is_rounding = Size.from_amount(amount).is_printing_of(quantity.value, quantity.error)
            yield Trial(
                "amount in a cell" if len(quantity.facts) == 1 else "derived amount",
                error,
                error == "opposite direction" or not is_rounding,
                bool(finding and finding.status == "mismatch"),
            )


def plant_in_fact(
    error: str, fact: Fact, tables: Iterable[Table], rng: random.Random
) -> Decimal | None:
    """Return the value of `fact` with `error`, or None if it does not apply."""
    step, value = Decimal(f"{get_step(fact):g}"), fact.value or Decimal()
    if error == "last year":
        peers = (f for table in tables for f in table.facts if f.row_path == fact.row_path)
        return next((f.value for f in peers if f.unit == fact.unit and f.value != value), None)
    if error == "wrong unit":
        return value * 1000
    edit: Callable[[str, random.Random], str | None]
    edit = change_digit if error == "changed digit" else swap_digits
    digits = edit(str(int(abs(value) / step)), rng)
    return (Decimal(digits) * step).copy_sign(value) if digits else None


def run_total_trials(report: Report, rng: random.Random) -> Iterator[Trial]:
    """Plant errors, one at a time, in the rows of each balance sheet that are no totals."""
    sheets: dict[tuple[str, ...], list[Table]] = {}
    for table in report.tables:
        if BALANCE_SHEET.search(get_statement_title(table.section) or ""):
            sheets.setdefault(table.section, []).append(table)
    for tables in sheets.values():
        parts = [
            f for t in tables for f in t.facts if f.value and f.unit == "JPY" and not f.is_total
        ]
        known = {f.cell_ids[0] for f in check_totals(tables) if f.status == "mismatch"}
        for error in ("changed digit", "swapped digits", "last year", "wrong unit"):
            for fact in rng.sample(parts, min(len(parts), PLANT_COUNT_PER_BALANCE_SHEET)):
                if (value := plant_in_fact(error, fact, tables, rng)) is None:
                    continue
                changed = [
                    replace(
                        t, facts=tuple(replace(f, value=value) if f is fact else f for f in t.facts)
                    )
                    for t in tables
                ]
                alarms = {f.cell_ids[0] for f in check_totals(changed) if f.status == "mismatch"}
                is_material = abs(value - (fact.value or 0)) >= 10 * get_step(fact)
                yield Trial("balance-sheet part", error, is_material, bool(alarms - known))


def format_recall(trials: list[Trial]) -> str:
    count = sum(trial.is_reported for trial in trials)
    return f"{count / max(len(trials), 1):.1%} of {len(trials)}"


def measure_reports(reports: Iterable[Report], seed: int = 0) -> None:
    """Print the false alarms and the recall on `reports`."""
    rng = random.Random(seed)
    counts: Counter[tuple[str, str]] = Counter()
    trials: list[Trial] = []
    report_count = 0
    for report in reports:
        report_count += 1
        counts.update((finding.kind, finding.status) for finding in check_report(report))
        trials += [*run_prose_trials(report, rng), *run_total_trials(report, rng)]
    print(f"{report_count} unchanged reports")
    for (kind, status), count in sorted(counts.items()):
        print(f"  {kind} {status}: {count} ({count / report_count:.2f} per report)")
    print("Planted errors reported: all | those larger than rounding")
    for group in sorted({trial.group for trial in trials}):
        for error in (*PROSE_ERRORS, None):
            # "other number" is no copying error, so it is reported apart from the total.
            errors = [error] if error else PROSE_ERRORS[:-1]
            selected = [t for t in trials if t.group == group and t.error in errors]
            if selected:
                material = [trial for trial in selected if trial.is_material]
                recalls = f"{format_recall(selected)} | {format_recall(material)}"
                print(f"  {group}, {error or 'ALL COPYING ERRORS'}: {recalls}")


def read_reports(directory: Path) -> Iterator[Report]:
    from ufo_spacy.batch.processing import load_pipeline, process_filing
    from ufo_spacy.pipeline import store

    nlp = load_pipeline("ufo_spacy", links=False)
    for path in sorted(directory.iterdir()):
        yield store.get_report(process_filing(path, nlp))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    measure_reports(read_reports(arguments.directory), arguments.seed)
