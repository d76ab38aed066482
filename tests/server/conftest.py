import shutil
import zipfile

import pytest


@pytest.fixture
def directory(tmp_path, sample):
    """A served directory with a page and a ZIP, next to a filing that must stay unread."""
    (served := tmp_path / "served").mkdir()
    shutil.copy(sample, served)
    with zipfile.ZipFile(served / "S100AAAA.zip", "w") as archive:
        archive.writestr("XBRL/PublicDoc/0000000_header.htm", "<p>【会社名】架空海運株式会社</p>")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "private.html").write_text("<p>【会社名】非公開株式会社</p>", "utf-8")
    return served
