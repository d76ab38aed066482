import json

import pytest

from ufo_spacy.training.corpora.standoff import compute_text_checksum


@pytest.fixture
def write_standoff():
    """Write two invented pages to a directory, and return a file with a label between them.

    The label is a link in format 1, or with a `verdict` a judgement in format 2.
    """

    def write_files(directory, verdict=None):
        grid = [("科目", "前期", "当期"), ("営業利益", "△15", "80")]
        cell = '<td cell-id="t-r{}c{}">{}</td>'.format
        rows = ("".join(cell(r, c, grid[r][c]) for c in range(3)) for r in range(2))
        sentence = "当期の営業利益が増えました。"
        directory.mkdir(parents=True, exist_ok=True)
        (directory / "1.html").write_text(f"<table><tr>{'</tr><tr>'.join(rows)}</table>", "utf-8")
        (directory / "2.html").write_text(f"<p>{sentence}</p>", "utf-8")
        text = "".join([*grid[0], *grid[1], sentence])
        start = text.rindex("営業利益")
        labels = {"pages": ["1.html", "2.html"], "checksum": compute_text_checksum(text)}
        if verdict:
            labels |= {"version": 2, "judgements": [[start, start + 4, verdict, ["t0"]]]}
        else:
            labels |= {"links": [[start, start + 4, {"t-": "r1c0"}, {"t-": "r1c1 r1c2"}]]}
        (directory / "links.jsonl").write_text(json.dumps(labels))
        return directory / "links.jsonl"

    return write_files
