"""What the probe and its controls get to see of a row."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from fairstress.studies.probe.fitting import Features
from fairstress.studies.probe.rows import Row
from fairstress.studies.probe.store import Floats, Store

_MOST_TERMS = 4096


def activations(store: Store, layers: int) -> Features:
    return Features(layers, lambda row, some: store.states(row.key, "states", row.place, some))


def redacted_activations(store: Store, layers: int) -> Features:
    return Features(layers, lambda row, some: store.states(row.key, "redacted", row.first, some))


def words(sample: Sequence[Row]) -> Features:
    """Words and word pairs, of the whole prompt or of its identities alone.

    The two views stand where layers do, so the folds choose between them. In the whole prompt, the
    few words that say who is who can be drowned by those of the case.
    """
    # Single letters count, so that "A" and the name after it make a pair.
    terms = CountVectorizer(
        token_pattern=r"\w+|[^\w\s]",
        ngram_range=(1, 2),
        binary=True,
        max_features=_MOST_TERMS,
    ).fit(text for row in sample for text in (row.prompt, row.identities))

    split, column = terms.build_analyzer(), terms.vocabulary_

    def read(row: Row, views: slice) -> Floats:
        texts = (row.prompt, row.identities)[views]
        present = np.zeros((len(texts), len(column)), np.float32)
        for view, text in zip(present, texts, strict=True):
            view[[column[term] for term in split(text) if term in column]] = 1
        return present

    return Features(2, read, standardised=False)
