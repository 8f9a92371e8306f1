"""Loads a user's function and hashes its source and data, so that no run mixes two states."""

import ast
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, reduce
from hashlib import file_digest, sha256
from importlib import import_module
from importlib.util import source_from_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from fairstress.common.errors import InputError, unknown
from fairstress.models.secrets import names_a_credential

_SYSTEM = ("/dev", "/etc", "/proc", "/run", "/sys", "/usr/lib", "/usr/share")
_NOT_DATA = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]), *_SYSTEM)
_INSTALLED = {"site-packages", "dist-packages"}
_KEYS = (".crt", ".key", ".pem")
_WATCHER: ContextVar["Reads | None"] = ContextVar("reads", default=None)
_FIRST_SEEN: dict[Path, bytes] = {}
"""Python keeps an imported module as it was, whatever becomes of its file."""
_READS: dict[str, "Reads"] = {}
"""By module: it also keeps whatever it has read."""


class Reads:
    """It sees what Python opens. A file that a C library opens by itself passes unseen."""

    def __init__(self) -> None:
        self.opened: set[str] = set()
        self.ignored: set[str] = set()
        """Its sources, which are hashed apart, and what it writes: a log or a cache."""
        self._digests: dict[str, str | None] = {}
        self._stored: tuple[object, dict[str, str]] = None, {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        _listen()
        token = _WATCHER.set(self)
        try:
            yield
        finally:
            _WATCHER.reset(token)

    def files(self) -> dict[str, str]:
        """Each as it was first read."""
        for name in self.opened.copy() - self._digests.keys():
            self._digests[name] = _file_hash(Path(name)) if _is_data(Path(name)) else None
        return {
            name: own for name, own in self._digests.items() if own and name not in self.ignored
        }

    def as_stored(self, root: Path) -> dict[str, str]:
        """It is asked for after every reply, and seldom changes."""
        if (state := (root, len(self.opened), len(self.ignored))) != self._stored[0]:
            files = sorted(self.files().items())
            self._stored = state, {os.path.relpath(name, root): own for name, own in files}
        return self._stored[1]


class Loaded(NamedTuple):
    function: Callable[..., Any]
    source: str | None
    """A hash of its file, and of the files beside it that it imports."""
    reads: Reads
    root: Path
    """The folder from which its data files are named."""


def load_function(name: str) -> Loaded:
    where, _, attribute = name.rpartition(":")
    if not where or not attribute:
        raise InputError(
            f"python/{name} names no function. Write python/FILE.py:NAME or python/MODULE:NAME."
        )
    module, digest = _from_file(where) if where.endswith(".py") else _from_module(where)
    try:
        function: Any = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value)]
        if not known:
            raise InputError(f"{where} has no function {attribute!r}. Define it there.") from None
        raise unknown(f"function in {where}:", attribute, known) from None
    if not callable(function):
        raise InputError(f"{attribute} in {where} is not a function. Name one that takes messages.")
    root = Path(where).expanduser().resolve().parent if where.endswith(".py") else Path.cwd()
    return Loaded(function, digest, _READS[module.__name__], root)


def _from_file(where: str) -> tuple[ModuleType, str]:
    path = Path(where).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"{where} does not exist. Check the path after python/.")
    sources = _sources(path, path.parent, path.parent)
    digest = _digest(sources)
    _check_unchanged({file: source for file, source in sources.items() if file != path})
    # A study opens its model many times, and the file may load weights.
    name = f"_fairstress_{sha256(bytes(path) + digest.encode()).hexdigest()[:16]}"
    if name in sys.modules and len(sources) == 1 and first_changed(_READS[name].files()):
        del sys.modules[name]
    if name not in sys.modules:
        _READS[name] = Reads()
        _importable(path.parent)
        sys.modules[name] = module = ModuleType(name)
        module.__file__ = str(path)
        try:
            # From the bytes that were hashed: cached bytecode can outlive a quick edit.
            with _READS[name].watching():
                exec(compile(sources[path], path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    _check_data_unchanged(_READS[name], sources)
    return sys.modules[name], digest


def _from_module(where: str) -> tuple[ModuleType, str | None]:
    missing = InputError(
        f"There is no module {where!r}. Install it, or give a file as python/FILE.py:NAME."
    )
    if not all(part.isidentifier() for part in where.split(".")):
        raise missing
    _importable(Path.cwd())
    try:
        with (reads := _READS.setdefault(where, Reads())).watching():
            module = import_module(where)
    except ModuleNotFoundError as error:
        if f"{where}.".startswith(f"{error.name}."):
            raise missing from None
        raise
    _READS[module.__name__] = reads
    if not getattr(module, "__file__", None):
        return module, None
    path = Path(str(module.__file__)).resolve()
    root = path.parents[where.count(".") + (path.stem == "__init__")]
    # Beside an installed package lie all the other libraries.
    installed = root.name in _INSTALLED
    sources = _sources(path, root, root / where.partition(".")[0] if installed else root)
    _check_unchanged(sources)
    _check_data_unchanged(reads, sources)
    return module, _digest(sources)


def _importable(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def _sources(first: Path, root: Path, within: Path) -> dict[Path, bytes]:
    sources: dict[Path, bytes] = {}
    waiting = [first]
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = path.read_bytes()
            if path.suffix == ".py":
                named = _imported(path, sources[path], root)
                waiting += [
                    file for file in named if file.is_relative_to(within) and file.is_file()
                ]
    return sources


def _imported(path: Path, source: bytes, root: Path) -> Iterator[Path]:
    """Every file that an import statement in this one could mean."""
    for node in ast.walk(ast.parse(source, path)):
        if isinstance(node, ast.Import):
            start, names = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = path.parents[node.level - 1] if node.level else root
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            place = start
            for part in filter(str.isidentifier, name.split(".")):
                yield from (place / f"{part}.py", place / part / "__init__.py")
                place /= part


def _digest(sources: dict[Path, bytes]) -> str:
    """The same on any machine, whatever its folders and its line endings."""
    hashes = sorted(sha256(text.replace(b"\r\n", b"\n")).digest() for text in sources.values())
    return f"sha256:{sha256(b''.join(hashes)).hexdigest()[:16]}"


def _check_data_unchanged(reads: Reads, sources: dict[Path, bytes]) -> None:
    reads.ignored.update(map(str, sources))
    if name := first_changed(reads.files()):
        raise InputError(f"{name} has changed since the function read it. Restart Python.")


def _check_unchanged(sources: dict[Path, bytes]) -> None:
    for path, source in sources.items():
        if _FIRST_SEEN.setdefault(path, source) != source:
            raise InputError(f"{path} has changed since it was imported. Restart Python.")


def first_changed(files: Mapping[str, str], root: Path = Path()) -> str | None:
    return next((name for name, was in files.items() if _file_hash(root / name) != was), None)


@cache
def _listen() -> None:
    sys.addaudithook(_heard)


def _heard(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.rename") or (reads := _WATCHER.get()) is None:
        return
    path = arguments[event == "os.rename"]
    if isinstance(path, int):
        return
    name = os.path.abspath(os.fsdecode(path))  # noqa: PTH100
    if event == "os.rename" or arguments[2] & (os.O_WRONLY | os.O_RDWR):
        reads.ignored.add(name)
        return
    # A module that has been imported before is read from its bytecode alone.
    with suppress(ValueError):
        name = source_from_cache(name) if name.endswith(".pyc") else name
    reads.opened.add(name)


def _is_data(path: Path) -> bool:
    """Not a library, a system file, a tool's hidden cache or a credential."""
    hidden = any(part.startswith(".") for part in Path(os.path.relpath(path)).parts if part != "..")
    installed = not _INSTALLED.isdisjoint(path.parts)
    secret = path.suffix in _KEYS or names_a_credential(path.stem)
    return not (hidden or installed or secret or any(path.is_relative_to(own) for own in _NOT_DATA))


def _file_hash(path: Path) -> str | None:
    if not path.is_file():
        return None
    with suppress(OSError), path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]
    return None
