"""The events of a history or a career."""

import pytest

CASES = {
    "one line for each date": (
        "2009年4月⏎6月|入社⏎部長",
        {"入社": "2009年4月 = ", "部長": "2009年6月 = "},
    ),
    "a remark on a line of its own": (
        "2009年4月⏎2012年6月|入社⏎部長⏎(現任)",
        {"入社": "2009年4月 = ", "部長\n(現任)": "2012年6月 = "},
    ),
    "lines that do not pair up": (
        "2009年4月⏎2012年6月|入社⏎営業部⏎部長",
        {"入社\n営業部\n部長": "2009年4月、2012年6月 = "},
    ),
    "the same year and month": ("2009年4月|入社\n同年同月|部長", {"部長": "2009年4月 = "}),
}


@pytest.mark.parametrize("name", CASES)
def test_paths(assert_paths, name):
    assert_paths(*CASES[name])
