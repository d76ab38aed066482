"""The subject, role, direction and year that a sentence gives each amount."""

import datetime

import pytest

from ufo_spacy.linking.amounts.claims import parse_claims
from ufo_spacy.linking.amounts.periods import FiscalClock
from ufo_spacy.records import Filing, Report

CLOCK = FiscalClock(Report(Filing(period_end=datetime.date(2031, 3, 31)), (), ()))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("売上高は87億円(前期比20.8％増)", ["売上高", "売上高"]),
        ("営業利益は、原材料費は増えたものの、9億円", ["営業利益"]),
        ("負債は、社債が3億円増加したことにより、12億円", ["社債", "負債"]),
        ("営業活動の結果得られた資金は5億円", ["営業CF"]),
        ("現金及び現金同等物(以下「資金」)は前期末に比べ2億円増加", ["現金及び現金同等物"]),
    ],
)
def test_subject(sentence, expected):
    assert [claim.subject for claim in parse_claims(sentence, CLOCK)] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("売上高は5億円増の20億円", [("change", 1), ("level", 0)]),
        ("売上高は2.9％(252億円)減少", [("change", -1), ("change", -1)]),
        ("預金が3億円、売掛金が2億円減少", [("change", -1), ("change", -1)]),
        ("売掛金の増加3億円、減価償却費2億円", [("change", 1), ("level", 0)]),
        ("主な増加は、預金3億円です", [("either", 0)]),
        ("ROEは10％以上", [("hypothesis", 0)]),
        ("金利が1％上昇した場合、利益は2億円減少", [("hypothesis", 0), ("hypothesis", 0)]),
    ],
)
def test_role_and_direction(sentence, expected):
    assert [(claim.role, claim.direction) for claim in parse_claims(sentence, CLOCK)] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("当期の配当は前期と同額の30円", [0]),
        ("利益は9億円(前期は7億円)で、資産は50億円", [None, 1, None]),
        ("比率は前期の45.4％から44.3％", [1, None]),
        ("利益は9億円(同7億円)", [None, 1]),
        ("前期及び当期の費用は、それぞれ7億円及び9億円", [1, 0]),
        ("2029年3月期の売上高は5億円", [2]),
        ("2032年3月期の売上高は5億円", [-1]),
    ],
)
def test_age(sentence, expected):
    assert [claim.age for claim in parse_claims(sentence, CLOCK)] == expected


def test_terms_and_per_share_names_are_no_amounts():
    assert parse_claims("1年以内に1株当たりの配当を見直す", CLOCK) == []
