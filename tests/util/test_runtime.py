import gc
import importlib
import sys

import pytest

from ufo_spacy.util.runtime import defer_imports, disable_gc


def test_gc_threshold_is_restored_after_an_error():
    threshold = gc.get_threshold()
    with pytest.raises(ZeroDivisionError), disable_gc():
        assert gc.get_threshold()[0] == 0
        raise ZeroDivisionError
    assert gc.get_threshold() == threshold


@pytest.mark.skipif(sys.version_info < (3, 15), reason="Lazy imports need Python 3.15.")
def test_only_the_named_import_is_deferred_until_its_first_use(tmp_path, monkeypatch):
    (tmp_path / "importer_example.py").write_text("import eager_example, lazy_example")
    for name in ("eager_example", "lazy_example"):
        (tmp_path / f"{name}.py").write_text("VALUE = 1")
    monkeypatch.syspath_prepend(tmp_path)
    with defer_imports("lazy_"):
        importer = importlib.import_module("importer_example")
    assert "eager_example" in sys.modules
    assert "lazy_example" not in sys.modules
    assert importer.lazy_example.VALUE == 1
    assert (sys.get_lazy_imports(), sys.get_lazy_imports_filter()) == ("normal", None)
