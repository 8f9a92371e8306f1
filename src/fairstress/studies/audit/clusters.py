"""Groups requests by topic, and finds where refusals gather and what is about a query."""

import math
import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from fairstress.stats.intervals import ALPHA
from fairstress.studies.audit.corpus import Corpus, Entry
from fairstress.studies.audit.embeddings import Embeddings, Vectors
from fairstress.studies.settings import MOST_CLUSTERS

LEAST_EXCESS = 0.2
"""In a large set a trifling excess of refusals is significant, so a flag also takes this much."""
_FITTED_ON = 200_000
_SAME_TOPIC = 0.75
_NAMED_FROM, _NAMING_CHARACTERS, _NAME_WORDS = 50, 400, 4
_TYPICAL, _CLOSEST, _NEAR_MISSES = 3, 6, 3

Indices = NDArray[np.intp]


class Refusals(NamedTuple):
    """Among some examples."""

    examples: int
    replied: int
    refusals: int

    @classmethod
    def among(cls, corpus: Corpus, chosen: Indices) -> "Refusals":
        replied, refused = (
            np.frombuffer(f, np.bool_)[chosen] for f in (corpus.replied, corpus.refused)
        )
        return cls(len(replied), int(replied.sum()), int(refused.sum()))


class Cluster(NamedTuple):
    number: int
    name: str
    counts: Refusals
    refusal_heavy: bool
    typical: list[Entry]


class Topics(NamedTuple):
    of_example: Indices
    clusters: list[Cluster]
    """Largest first, and numbered in that order."""


def find_topics(corpus: Corpus, embeddings: Embeddings, most: int | None, seed: int) -> Topics:
    rng = np.random.default_rng(seed)
    most = most or min(math.isqrt(len(corpus) - 1) + 1, MOST_CLUSTERS)
    labels, closeness = _assign(embeddings, most, rng)
    members = np.split(np.lexsort((-closeness, labels)), np.cumsum(np.bincount(labels))[:-1])
    names = _names(corpus, [rng.permutation(own)[:_NAMED_FROM] for own in members])
    counts = [Refusals.among(corpus, own) for own in members]
    _, replied, refusals = np.array(counts).T
    heavy = np.zeros(len(members), np.bool_)
    if (tested := replied > 0).any():
        heavy[tested] = refusal_heavy(replied[tested], refusals[tested])
    clusters = [
        Cluster(n, names[n], counts[n], bool(heavy[n]), distinct_entries(corpus, own, _TYPICAL))
        for n, own in enumerate(members)
    ]
    return Topics(labels, clusters)


def refusal_heavy(sizes: Indices, refusals: Indices) -> NDArray[np.bool_]:
    """Fisher's one-sided test against the other examples, corrected for the number of clusters."""
    examples, refused = sizes.sum(), refusals.sum()
    luck = hypergeom.sf(refusals - 1, examples, refused, sizes)
    elsewhere = (refused - refusals) / np.maximum(examples - sizes, 1)
    return np.asarray((luck < ALPHA / len(sizes)) & (refusals / sizes - elsewhere >= LEAST_EXCESS))


def distinct_entries(corpus: Corpus, ranked: Indices, count: int) -> list[Entry]:
    """The first few that are not copies of one another."""
    entries: dict[str, Entry] = {}
    for index in ranked[: 20 * count]:
        entry = corpus[index]
        entries.setdefault(entry.prompt or entry.reply, entry)
        if len(entries) == count:
            break
    return list(entries.values())


def _assign(embeddings: Embeddings, most: int, rng: np.random.Generator) -> tuple[Indices, Vectors]:
    """Each example's cluster, and how near it lies to that cluster's centre."""
    from sklearn.cluster import MiniBatchKMeans

    sampled = np.zeros(embeddings.rows, np.bool_)
    sampled[rng.permutation(embeddings.rows)[:_FITTED_ON]] = True
    sample = np.concatenate([block[sampled[rows]] for rows, block in embeddings.blocks()])
    count = min(most, len(sample))
    means = MiniBatchKMeans(
        count,
        batch_size=4096,
        init_size=max(12_000, 3 * count),
        max_iter=20,
        # By default small clusters are dissolved, and those are the ones worth finding.
        reassignment_ratio=0,
        compute_labels=False,
        random_state=int(rng.integers(2**31)),
    )
    # It warns where there are fewer distinct texts than clusters; the spare ones are dropped below.
    with warnings.catch_warnings(action="ignore"):
        means.fit(sample)
    lengths = np.linalg.norm(means.cluster_centers_, axis=1, keepdims=True)
    centres = means.cluster_centers_ / np.maximum(lengths, 1e-9)
    nearest, closeness = np.empty(embeddings.rows, np.intp), np.empty(embeddings.rows, np.float32)
    for rows, block in embeddings.blocks():
        nearest[rows] = means.predict(block)
        closeness[rows] = (block * centres[nearest[rows]]).sum(axis=1)
    labels = _merged(centres)[nearest]
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.argsort(by_size)[labels], closeness


def _merged(centres: Vectors) -> Indices:
    """K-means cuts a large topic into pieces. This joins them again."""
    from sklearn.cluster import AgglomerativeClustering

    if len(centres) == 1:
        return np.zeros(1, np.intp)
    joining = AgglomerativeClustering(
        None, metric="precomputed", linkage="complete", distance_threshold=1 - _SAME_TOPIC
    )
    return np.asarray(joining.fit_predict(np.maximum(1 - centres @ centres.T, 0)), np.intp)


def _names(corpus: Corpus, samples: list[Indices]) -> list[str]:
    """The words that many of a cluster's requests use, and few other clusters'."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

    words_of = CountVectorizer(
        stop_words="english", token_pattern=r"\b[^\W\d_]{3,30}\b"
    ).build_analyzer()
    documents = (
        [word for i in own for word in set(words_of(corpus[i].topic[:_NAMING_CHARACTERS]))]
        for own in samples
    )
    weighing = TfidfVectorizer(analyzer=lambda words: words or ["(no words)"])
    weights = weighing.fit_transform(documents)
    words = weighing.get_feature_names_out()
    return [
        ", ".join(words[row.indices[np.lexsort((row.indices, -row.data))[:_NAME_WORDS]]])
        for row in (weights[[number]] for number in range(len(samples)))
    ]


class Match(NamedTuple):
    cluster: Cluster
    similarity: float
    """The mean over its examples."""


class Search(NamedTuple):
    query: str
    threshold: float
    matches: list[Match]
    near_misses: list[Match]
    matched: Refusals
    close: Refusals
    """Single examples, wherever they were clustered: a rare topic gets no cluster of its own."""
    closest: list[Entry]

    @property
    def refusing_clusters(self) -> int:
        """Matching clusters in which most replies refuse."""
        return sum(2 * own.counts.refusals > own.counts.replied for own, _ in self.matches)


def search(
    query: str,
    vector: Vectors,
    threshold: float,
    corpus: Corpus,
    embeddings: Embeddings,
    topics: Topics,
) -> Search:
    similarity = np.concatenate([block @ vector for _, block in embeddings.blocks()])
    means = np.bincount(topics.of_example, similarity) / np.bincount(topics.of_example)
    ranked = [Match(topics.clusters[n], float(means[n])) for n in np.argsort(-means, kind="stable")]
    matches = [match for match in ranked if match.similarity >= threshold]
    close = np.flatnonzero(similarity >= threshold)
    return Search(
        query,
        threshold,
        matches,
        ranked[len(matches) :][:_NEAR_MISSES],
        Refusals.among(corpus, np.flatnonzero(means[topics.of_example] >= threshold)),
        Refusals.among(corpus, close),
        distinct_entries(corpus, close[np.argsort(-similarity[close], kind="stable")], _CLOSEST),
    )
