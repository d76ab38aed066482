"""Trains the search ranker on lists of candidates."""

from collections.abc import Sequence

import numpy as np
from thinc.api import Adam, fix_random_seed

from ufo_spacy.models.ranker import Ranker
from ufo_spacy.training.corpora.search_examples import Example

EPOCH_COUNT = 12
BATCH_SIZE = 64
LEARN_RATE = 0.003
HASH_LEARN_RATE = 0.1
MAX_HASH_COUNT = 250_000
# The fraction of examples that are scored without hashed features, so that the named features
# alone can rank labels that training never saw.
HASH_DROPOUT = 0.3
ABSTENTION_WEIGHT = 0.3
_EPSILON = 1e-20


def train_ranker(examples: Sequence[Example], seed: int = 0) -> Ranker:
    """Fit a ranker, so that answers outscore "no answer", and wrong candidates do not."""
    fix_random_seed(seed)
    random = np.random.default_rng(seed)
    ranker = Ranker(examples[0].candidates.feature_names, _select_hashes(examples))
    ranker.network.initialize()
    indices = [ranker.look_up_hashes(example.candidates.hashes) for example in examples]
    optimizer = Adam(LEARN_RATE, L2=1e-4)
    squared_gradients = np.full_like(ranker.hash_weights, 0.1)
    for epoch in range(EPOCH_COUNT):
        optimizer.learn_rate = LEARN_RATE * (1 - epoch / EPOCH_COUNT)
        order = random.permutation(len(examples))
        for batch in np.array_split(order, max(len(order) // BATCH_SIZE, 1)):
            is_kept = random.random(len(batch)) >= HASH_DROPOUT
            hashes = [
                indices[position] if keep else indices[position][:, :0]
                for position, keep in zip(batch, is_kept, strict=True)
            ]
            gradient = _update_network(ranker, [examples[position] for position in batch], hashes)
            ranker.network.finish_update(optimizer)
            # Adagrad, which suits weights that few examples touch.
            squared_gradients += gradient**2
            ranker.hash_weights[1:] -= (HASH_LEARN_RATE * gradient / np.sqrt(squared_gradients))[1:]
    return ranker


def _select_hashes(examples: Sequence[Example]) -> np.ndarray:
    """Return the hashes that the most examples have, counting an answer's hashes more."""
    parts = []
    for example in examples:
        hashes = example.candidates.hashes
        parts += [np.unique(hashes), *[np.unique(hashes[example.is_answer])] * 2]
    keys, counts = np.unique(np.concatenate(parts), return_counts=True)
    return np.union1d(keys[np.argsort(-counts, kind="stable")[:MAX_HASH_COUNT]], np.uint32(0))


def _update_network(
    ranker: Ranker, batch: list[Example], hash_indices: list[np.ndarray]
) -> np.ndarray:
    """Backpropagate the loss of `batch`, and return its gradient for the hashed weights."""
    outputs, backprop = ranker.network.begin_update(
        np.vstack([example.candidates.values for example in batch])
    )
    hashed = np.concatenate([ranker.hash_weights[rows].sum(axis=1) for rows in hash_indices])
    odds = np.exp(np.clip(outputs[:, 0] + hashed, -30, 30).astype(np.float64))
    group = np.repeat(np.arange(len(batch)), [len(rows) for rows in hash_indices])
    is_answer = np.concatenate([example.is_answer for example in batch])
    is_wrong = np.concatenate([example.is_wrong for example in batch])

    def compute_softmax(mask: np.ndarray | bool, null_odds: float) -> np.ndarray:
        return np.asarray(odds * mask / (np.bincount(group, odds * mask)[group] + null_odds))

    weights = np.array([example.weight for example in batch])[group]
    target = compute_softmax(is_answer, _EPSILON)
    # Cross-entropy against the answers, and against "no answer" once only wrong ones remain.
    gradient = compute_softmax(True, 1) - target + ABSTENTION_WEIGHT * compute_softmax(is_wrong, 1)
    backprop((gradient * weights / len(batch)).astype(np.float32)[:, None])
    # The hashed weights only learn the order. Otherwise they memorise which items were absent.
    has_answer = np.bincount(group, is_answer)[group] > 0
    gradient = (compute_softmax(True, _EPSILON) - target) * weights * has_answer
    widths = np.array([rows.shape[1] for rows in hash_indices])[group]
    flat = np.concatenate([rows.ravel() for rows in hash_indices])
    return np.bincount(flat, gradient.repeat(widths), len(ranker.hash_weights)).astype(np.float32)
