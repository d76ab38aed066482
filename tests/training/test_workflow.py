"""`project.yml` and the fine-tuning guide, on invented pages."""

import json
import re
import shutil

import spacy
import srsly


def test_the_workflow_makes_a_package_that_loads_by_name(
    root, labelled_page, write_standoff, run, install, tmp_path
):
    shutil.copytree(root / "configs", tmp_path / "configs")
    shutil.copy(root / "project.yml", tmp_path)
    for config in (tmp_path / "configs").glob("*.cfg"):
        text = config.read_text(encoding="utf-8")
        text = re.sub(r"(max_steps|eval_frequency) = \d+", r"\1 = 60", text)
        config.write_text(text, encoding="utf-8")
    for part in ("tde/train", "tde/test", "ttre/training", "ttre/test"):
        for company in ("alpha", "beta"):
            (tmp_path / "corpus" / part / company).mkdir(parents=True)
            (tmp_path / "corpus" / part / company / "1.html").write_text(labelled_page(), "utf-8")
    (tmp_path / "assets").mkdir()
    write_standoff(tmp_path / "corpus/u4").rename(tmp_path / "assets/model_links.jsonl")
    judgements = write_standoff(tmp_path / "corpus/ufo2024/table_qa/train", "useful")
    judgements.rename(tmp_path / "assets/model_judgements.jsonl")
    (tmp_path / "gold.json").write_text("{}")
    variables = "--vars.model model --vars.tde_gold gold.json --vars.ttre_gold gold.json"
    first, *steps = srsly.read_yaml(root / "project.yml")["workflows"]["all"]
    assert first == "unpack"
    # The search ranker is trained on questions, and has its own tests.
    steps.remove("search")
    for step in steps:
        run(f"python -m spacy project run {step} . {variables}", tmp_path)

    assert json.loads((tmp_path / "metrics/tde-cv.json").read_bytes())["folds"] == [1.0, 1.0]
    assert json.loads((tmp_path / "metrics/ttre-unmarked.json").read_bytes())["n"] == 2
    assert json.loads((tmp_path / "model/vocab/strings.json").read_bytes()) == []
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    code = """import json, spacy
nlp = spacy.load("ja_ufo_reports")
doc = nlp(open("1.html", encoding="utf-8").read())
print(json.dumps({**nlp.meta, "roles": [span.label_ for span in doc.spans["ufo_cells"]]}))
"""
    meta = json.loads(install(wheel)(["python", "-c", code], tmp_path / "corpus/tde/test/alpha"))
    assert meta["roles"][:4] == ["header", "attribute", "attribute", "header"]
    assert meta["performance"]["ufo_role_acc"] == 1.0 and meta["performance"]["ufo_link_f"] > 0.5
    assert "NTCIR-17" in json.dumps(meta["sources"])
    assert any(name.startswith(("ufo_spacy", "ufo-spacy")) for name in meta["requirements"])


def test_fine_tuning_guide_changes_the_predictions(root, nlp, labelled_page, run, tmp_path):
    guide = (root / "docs/training.md").read_text(encoding="utf-8").split("## Your own labels")[1]
    page, commands = (re.search(f"```{kind}\n(.*?)```", guide, re.S)[1] for kind in ("html", "sh"))
    changed = labelled_page().replace('type="attribute"', 'type="metadata"')
    changed = changed.replace('value-cell-ids="r2c1 r2c2"', 'value-cell-ids="r2c1"')
    for part in ("train", "dev"):
        (tmp_path / "labelled" / part).mkdir(parents=True)
        for name, html in (("guide.html", page), ("changed.html", changed)):
            (tmp_path / "labelled" / part / name).write_text(html, encoding="utf-8")
    shutil.copytree(root / "configs", tmp_path / "configs")
    for command in commands.replace("\\\n", "").splitlines():
        run(command, tmp_path)

    def predict_labels(pipeline):
        doc = pipeline(changed)
        return doc._.ufo_tables[0].cells[1].role, doc._.ufo_links[0].value_cells

    assert (
        predict_labels(nlp)
        != ("metadata", ("r2c1",))
        == predict_labels(spacy.load(tmp_path / "my_model"))
    )
    scores = json.loads((tmp_path / "scores.json").read_bytes())
    assert scores["ufo_role_acc"] == 1.0 and scores["ufo_link_f"] > 0.5
