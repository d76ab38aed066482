"""Checkpoints as layers: segment ids, and saving one for another training."""

import numpy as np
import pytest

transformers = pytest.importorskip("transformers", reason="needs the transformers extra")

from ufo_spacy.papers import huggingface  # noqa: E402

PAIRS = [("総資産", "資産"), ("資産", "営業利益")]


def load_classifier(checkpoint, **options):
    settings = huggingface.CheckpointSettings(str(checkpoint), 16, None, None, False)
    return huggingface.build_text_classifier(settings, 2, **options).initialize()


def test_a_saved_checkpoint_keeps_its_classification_head(checkpoints, tmp_path):
    classifier = load_classifier(checkpoints / "bert")
    huggingface.save_checkpoint(classifier.layers[0], tmp_path)
    assert np.allclose(load_classifier(tmp_path).predict(PAIRS), classifier.predict(PAIRS))


@pytest.mark.parametrize(("segment_ids", "expected"), [(False, []), (True, [0, 0, 0, 1, 1])])
def test_segment_ids_mark_the_second_text(checkpoints, tmp_path, segment_ids, expected):
    huggingface.save_checkpoint(load_classifier(checkpoints / "bert").layers[0], tmp_path)
    names = ["input_ids", "attention_mask"]
    tokenizer = transformers.BertTokenizer(str(checkpoints / "vocab.txt"), model_input_names=names)
    tokenizer.save_pretrained(tmp_path)
    classifier = load_classifier(tmp_path, segment_ids=segment_ids)
    (encoding,) = huggingface._encode_texts(classifier, [("資", "資産")])
    assert encoding.get("token_type_ids", [])[:5] == expected
