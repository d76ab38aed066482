from ufo_spacy.japanese.items import ITEMS
from ufo_spacy.search.text import make_key
from ufo_spacy.search.vocabulary import load_vocabulary


def test_every_name_of_a_standard_item_finds_it():
    vocabulary = load_vocabulary()
    for item in ITEMS.values():
        for name in item.labels + item.synonyms + item.english:
            assert item.name in vocabulary[make_key(name)].items, name


def test_informal_name_refers_to_a_standard_item():
    assert load_vocabulary()[make_key("profit after tax")].items == ("net_income",)


def test_no_name_or_label_is_empty():
    assert all(key and all(entry.labels) for key, entry in load_vocabulary().items())


def test_only_equivalent_labels_match_each_other():
    vocabulary = load_vocabulary()
    assert "リース負債" in vocabulary["リース債務"].labels
    assert {"貸出金", "貸付金"} <= set(vocabulary["loan"].labels)
    assert "貸出金" not in vocabulary
