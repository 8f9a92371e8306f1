"""One writer at a time. The operating system frees the lock if its holder is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from fairstress.errors import InputError
from fairstress.runs.manifest import MANIFEST


@contextmanager
def sole_writer(out: Path, *, needed: bool = True) -> Iterator[None]:
    """Hold the folder. Without `needed`, one that nobody can write to passes as held."""
    created = not out.exists()
    lock = filelock.FileLock(out / ".lock")
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another run is writing to {out}. Wait for it, or stop it.") from None
    except OSError as error:
        if needed:
            raise InputError(
                f"Cannot write to {out}: {error.strerror}. Give another --out."
            ) from None
    try:
        yield
    finally:
        lock.release()
        if created and not (out / MANIFEST).exists():
            with suppress(OSError):
                (out / ".lock").unlink(missing_ok=True)
                out.rmdir()
