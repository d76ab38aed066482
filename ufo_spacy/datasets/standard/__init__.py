"""The declarations of the standard datasets."""

from collections.abc import Mapping
from typing import Any

from ufo_spacy.datasets.declaration import Dataset
from ufo_spacy.datasets.standard import (
    affiliates,
    audit_fees,
    diversity,
    dividends,
    employees,
    facilities,
    financials,
    officer_pay,
    officers,
    segments,
    shares,
)

DATASETS: Mapping[str, Dataset[Any]] = {
    dataset.name: dataset
    for dataset in (
        financials.FINANCIALS,
        segments.SEGMENTS,
        shares.MAJOR_SHAREHOLDERS,
        shares.SHAREHOLDER_TYPES,
        shares.CROSS_SHAREHOLDINGS,
        officers.OFFICERS,
        officer_pay.OFFICER_PAY,
        affiliates.AFFILIATES,
        facilities.FACILITIES,
        employees.EMPLOYEES,
        diversity.DIVERSITY,
        dividends.DIVIDENDS,
        audit_fees.AUDIT_FEES,
    )
}
