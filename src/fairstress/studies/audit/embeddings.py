"""Embeddings on disk, each keyed by its text and its embedder, so that none can be stale."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b, file_digest, sha256
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairstress.common.errors import InputError, RunStoppedError, first_line
from fairstress.engine.interrupts import Interrupts

STAND_IN = "words"
_STAND_IN_WIDTH = 384

Vectors = NDArray[np.float32]


class Embedder(NamedTuple):
    """Turns texts into vectors of unit length."""

    name: str
    revision: str
    """Changes whenever the vectors could: the hub commit, or a hash of a folder's files."""
    encode: Callable[[list[str]], Vectors]


def open_embedder(name: str) -> Embedder:
    """The stand-in needs no download, and knows nothing of meaning."""
    if name != STAND_IN:
        return _sentence_model(name)
    import sklearn
    from sklearn.feature_extraction.text import HashingVectorizer

    words = HashingVectorizer(n_features=_STAND_IN_WIDTH, stop_words="english", dtype=np.float32)
    revision = f"{_STAND_IN_WIDTH} columns, scikit-learn {sklearn.__version__}"
    return Embedder(STAND_IN, revision, lambda texts: words.transform(texts).toarray())


def _sentence_model(name: str) -> Embedder:
    folder = Path(name).expanduser()
    if folder.is_dir():
        source, revision, pin = str(folder), _fingerprint(folder), None
    else:
        source = name.removeprefix("hf/")
        source = name = source if "/" in source else f"sentence-transformers/{source}"
        revision = pin = _commit(source)

    # Or a model with only .bin weights has its name sent to the hub's conversion service.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = SentenceTransformer(source, revision=pin, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(
            f"Cannot load the embedder {name}: {first_line(error)}. It must be a model that "
            "sentence-transformers loads without custom code."
        ) from None

    def encode(texts: list[str]) -> Vectors:
        vectors = model.encode(texts, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, np.float32)

    return Embedder(name, revision, encode)


def _commit(name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise InputError(
            f"The embedder {name} is neither a folder nor a model that the hub will give "
            f"({type(error).__name__}). Check the name and the network, or give --embedder a "
            f"folder. --embedder {STAND_IN} is a stand-in that needs no download."
        ) from None


def _fingerprint(folder: Path) -> str:
    """Every file counts: pooling and length limits sit outside the weights."""
    digest = sha256()
    for path in sorted(folder.rglob("*")):
        place = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in place.parts):
            with path.open("rb") as file:
                digest.update(bytes(place) + file_digest(file, "sha256").digest())
    return f"sha256:{digest.hexdigest()}"


_SAVED_TOGETHER = 256
_BLOCK_ROWS = 8192
_STORED = np.dtype("<f2")


class Embeddings:
    """A vector for each example, in order, in a scratch file."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.rows = self.computed = self._row_bytes = 0

    def fill(
        self, texts: Iterable[str], embedder: Embedder, store: Path, progress: Callable[[int], None]
    ) -> None:
        salt = blake2b(f"{embedder.name}\n{embedder.revision}".encode(errors="replace")).digest()
        texts = iter(texts)
        with _opened(store) as database, Interrupts() as interrupts:
            while batch := list(islice(texts, _SAVED_TOGETHER)):
                interrupts.check()
                keys = [blake2b(t.encode(), digest_size=16, key=salt).digest() for t in batch]
                marks = ",".join("?" * len(keys))
                known = dict(
                    database.execute(
                        f"SELECT key, vector FROM vectors WHERE key IN ({marks})", keys
                    )
                )
                if new := {k: text for k, text in zip(keys, batch, strict=True) if k not in known}:
                    made = dict(zip(new, _encoded(embedder, list(new.values())), strict=True))
                    with database:
                        database.executemany("INSERT INTO vectors VALUES (?, ?)", made.items())
                    known |= made
                    self.computed += len(made)
                self._scratch.write(b"".join(known[key] for key in keys))
                self._row_bytes = len(known[keys[0]])
                self.rows += len(keys)
                progress(self.rows)

    def blocks(self) -> Iterator[tuple[slice, Vectors]]:
        for start in range(0, self.rows, _BLOCK_ROWS):
            self._scratch.seek(start * self._row_bytes)
            stored = np.frombuffer(self._scratch.read(_BLOCK_ROWS * self._row_bytes), _STORED)
            block = stored.reshape(-1, self._row_bytes // _STORED.itemsize).astype(np.float32)
            yield slice(start, start + len(block)), block


def _encoded(embedder: Embedder, texts: list[str]) -> list[bytes]:
    vectors = embedder.encode(texts).astype(_STORED)
    if not np.isfinite(vectors).all():
        raise InputError(f"{embedder.name} gave a vector that is not finite. Use another embedder.")
    return [vector.tobytes() for vector in vectors]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database:
            # With one writer, an exclusive log needs no shared memory, which network disks lack.
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise RunStoppedError(f"Cannot write to {path}: {error}. Free some space.") from None
        raise InputError(
            f"Cannot use the embeddings in {path}: {error}. Remove that file to make them again."
        ) from None
