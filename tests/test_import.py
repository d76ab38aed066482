import subprocess
import sys


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, ufo_spacy.cli; print(sorted({'spacy', 'numpy', 'lxml'} & set(sys.modules)))"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output.strip() == "[]"
