"""`fairstress.load_mitigation`: a fitted activation method, for use in one's own code."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fairstress.common.extras import require


class Mitigation:
    """A fitted activation method. Get one from `fairstress.load_mitigation`."""

    def __init__(self, path: Path) -> None:
        require("local", "A fitted mitigation", "torch", "transformers")
        from fairstress.mitigations.edit import load_edit

        self._edit = load_edit(path)

    @property
    def settings(self) -> dict[str, Any]:
        """The method, the model, the layer, and the method's own settings."""
        about = self._edit.about
        return {"method": about.method, "model": about.model, "layer": about.layer} | about.settings

    @contextmanager
    def applied(self, network: Any) -> Iterator[None]:
        """Hook a transformers model for the length of a `with` block.

        The edit starts at each prompt's last token: pad on the left, and keep the cache on in
        `generate`.

        Raises:
            InputError: It was fitted on another model.
        """
        from fairstress.mitigations.cursor import Cursor
        from fairstress.mitigations.edit import fingerprint

        self._edit.check(fingerprint(network))
        with self._edit.hooked(network, Cursor()):
            yield


def load_mitigation(path: str | os.PathLike[str]) -> Mitigation:
    """Read a `.safetensors` file that `fairstress mitigate` wrote."""
    return Mitigation(Path(path).expanduser())
