"""The dataset `audit_fees`."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from ufo_spacy.datasets.declaration import Dataset, Row
from ufo_spacy.datasets.fields import Choice, Computed, FromFact, Number
from ufo_spacy.datasets.source import SourceRow, SourceSection, SourceTable
from ufo_spacy.datasets.standard.companies import FILER
from ufo_spacy.datasets.text import normalize_name
from ufo_spacy.document.headings import NUMBERING
from ufo_spacy.japanese.normalization import normalize_for_matching, to_half_width

type _Payee = Literal["network", "auditor", "other"]

_NETWORK = re.compile("ネットワーク|メンバー・?ファーム")
# How a title or a sentence introduces the fees (報酬) to each payee. The first match decides.
# "Other important fees" (その他重要な報酬) go to unrelated firms, unless the network is named.
_INTRODUCTIONS: list[tuple[_Payee, str]] = [
    ("other", f"(?:{_NETWORK.pattern})(?:以外|に属さない)"),  # "Outside the network".
    ("network", f"(?:{_NETWORK.pattern})(?!.*報酬[^(]*(?:含[まみめん]|除いて)).*(?:報酬|対価)"),
    ("auditor", "(?:会計士等?|監査人|監査法人.{0,12})(?:に対する|への)報酬(?!を除)|監査報酬の内容"),
    ("other", "その他の?重要な[^。]*報酬"),
    ("network", r"に対する報酬[^。]*を除く。?\)$"),  # "Excluding (a)", the auditor's own fees.
    ("network", "(?<!当社)グループに対する報酬[^。]*$"),  # The network, by its own name.
]
# "Other than audits", "audit-related" (監査関連) and "tax" (税務) are not the audit itself.
_SERVICES = {
    "non_audit": "非監査|監査.*以外|監査関連|税務|^その他の?(業務|報酬)",
    "audit": "監査(証明)?(業務|報酬|に)",
}


def _find_payee(row: SourceRow) -> _Payee:
    """Return whom the fee is paid to, by its labels or by the nearest introduction above it.

    That can be outside the table's own subsection, since a title may wrap or be numbered twice.
    """
    if any(map(_NETWORK.search, row.labels)):
        return "network"
    return row.source.section.get_cached(_find_table_payees)[row.source]


def _find_table_payees(section: SourceSection) -> dict[SourceTable, _Payee]:
    return {source: _find_table_payee(source) for source in section.tables}


def _find_table_payee(source: SourceTable) -> _Payee:
    remarks = [remark for header in source.structure.headers[:1] for remark in header.remarks]
    for text in reversed([*source.section_lines, *_join_wrapped_lines(source.new_lines), *remarks]):
        line = normalize_for_matching(text)
        for payee, pattern in _INTRODUCTIONS:
            if re.search(pattern, line):
                is_shared = any(_NETWORK.search(cell.text) for cell in source.table.cells)
                return "auditor" if is_shared and text not in remarks else payee
    return "auditor"


def _join_wrapped_lines(lines: list[str]) -> list[str]:
    """Join each line of a title or a sentence that goes on with the next."""
    joined: list[str] = []
    for line in lines:
        is_new = not joined or joined[-1].endswith("。") or NUMBERING.match(to_half_width(line))
        joined.append(line if is_new or line.startswith(("(注", "（注")) else joined.pop() + line)
    return joined


def _get_payer(row: SourceRow) -> str | None:
    for label in row.labels:
        is_filer = FILER.match(label) or label == "親会社" or normalize_name(label) == row.filer
        if "子会社" in label:
            return None if is_filer and re.search("及び|および|と", label) else "subsidiaries"
        if is_filer:
            return "filer"
    # The form for a filer without subsidiaries has no row labels.
    return None if row.fact.row_path else "filer"


def _is_fee(row: SourceRow) -> bool:
    """Exclude fees to unrelated firms, and parts of a fee, which are labelled or in brackets."""
    return not (row.is_part or row.values[0].is_bracketed) and _find_payee(row) != "other"


class AuditFee(Row, frozen=True):
    """A fee that is paid to the auditor, or to the other firms of its network."""

    period_end: Annotated[date, FromFact("period_end")]
    payer: Annotated[Literal["filer", "subsidiaries"], Computed(_get_payer)]
    service: Annotated[
        Literal["audit", "non_audit"],
        Choice(_SERVICES),
    ]
    amount: Annotated[Decimal, Number("", unit="JPY", is_additive=True)]
    is_network_firm: Annotated[bool, Computed(lambda row: _find_payee(row) == "network")]


AUDIT_FEES = Dataset(
    "audit_fees",
    AuditFee,
    section="監査の状況|監査報酬",
    table="監査証明|非監査|(^|>)監査(業務|報酬)(に.*報酬)?(>|$)",
    per_value=True,
    is_mandatory=True,
    where=_is_fee,
)
