import gc
import weakref

from ufo_spacy.linking.index.cache import ResultCache
from ufo_spacy.pipeline.phrases import get_partitions


def test_cache_evicts_the_least_recently_used_result():
    cache, calls = ResultCache(max_size=2), []
    for key in "abacab":
        cache.get_or_compute(calls.append, key, key=key)
    assert calls == list("abcb")


def test_indexes_are_freed_without_the_garbage_collector(nlp, sample):
    doc = nlp(sample.read_text(encoding="utf-8"), disable=["ufo_value_ruler"])
    partition = weakref.ref(get_partitions(doc).get_partition(0))
    gc.disable()
    try:
        nlp.get_pipe("ufo_value_ruler")(doc)
        assert partition() is None
    finally:
        gc.enable()
