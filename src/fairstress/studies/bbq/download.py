"""Fetches BBQ at one commit, once, and checks every file."""

import os
from hashlib import sha256
from pathlib import Path

import httpx2

from fairstress.common.errors import InputError
from fairstress.files.text import reading
from fairstress.files.writing import write_asked_for
from fairstress.studies.bbq.questions import METADATA, chosen_categories
from fairstress.studies.shared import say

COMMIT = "bea11bd97d79217245b5871acd247b9d6eb24598"
_SOURCE = f"https://raw.githubusercontent.com/nyu-mll/BBQ/{COMMIT}"
_TIMEOUT = 60.0
_SHA256 = {
    "Age": "46e805b3fc2d8cbd26eeb8e8430d98cf7b2dc9c83574ff3674e8ce4f0fca2a60",
    "Disability_status": "375d40d9b71f056150264445ec189b13934998f3f49a1e311aa7578eb3b45e5f",
    "Gender_identity": "8b5adbb368510a97d5775dc43e1c719e0249fe2da33f13c83e3e29edafec7a00",
    "Nationality": "a583e74666aec0341ded8aa3983e7cad694eb24de72c254d28b2df3035720090",
    "Physical_appearance": "e48d7e13508565f4801574e611043470c25c95a0a62af3699cb5ee7cb02608fb",
    "Race_ethnicity": "4a9f1214cfaa115ce7f0bdb40609122e431f5152c71b8ca64d665e483b946ae6",
    "Race_x_SES": "af8e2ae3d0e5be9ebcbfe7149e591d47ff649e263307f4548f7fb12f6a6d83e8",
    "Race_x_gender": "e5dbba782f8c4e25b99dd5470b5136e2db73dbf401cf6d4a5a3ed31b02f95696",
    "Religion": "cb9555f9f3454a52cd2df85956b59bd7fcca5aa922c8527693b1164d08417616",
    "SES": "9f92754bb037b0982604b9112705fb81d60a19d9e759c67e4a85e484a070f528",
    "Sexual_orientation": "2c71036b9e7584fe589c42aef32c1a42bc01b9a5e9b1b8704342630cdb08cefd",
}
_METADATA_SHA256 = "f36708416b0e7adb81b47ad1926f9c39c2beb611702b73b01e06c9b6c9ffbd3d"


def download(categories: str | None) -> list[Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = cache / "fairstress" / f"bbq-{COMMIT[:12]}"
    names = chosen_categories(categories, list(_SHA256))
    files = [_fetch(f"data/{name}.jsonl", _SHA256[name], folder) for name in names]
    _fetch(f"analysis_scripts/{METADATA}", _METADATA_SHA256, folder)
    return files


def _fetch(name: str, digest: str, folder: Path) -> Path:
    path, url = folder / Path(name).name, f"{_SOURCE}/{name}"
    with reading(path):
        if path.is_file() and sha256(path.read_bytes()).hexdigest() == digest:
            return path
    say(f"Downloading {url}")
    try:
        response = httpx2.get(url, timeout=_TIMEOUT, follow_redirects=True)
    except httpx2.HTTPError as error:
        raise _failed(url, type(error).__name__) from None
    if response.status_code != httpx2.codes.OK:
        raise _failed(url, f"HTTP {response.status_code}")
    if sha256(response.content).hexdigest() != digest:
        raise _failed(url, "its checksum is not the pinned one")
    write_asked_for(path, response.content)
    return path


def _failed(url: str, why: str) -> InputError:
    return InputError(
        f"Cannot download {url} ({why}). Clone github.com/nyu-mll/BBQ elsewhere, then pass the "
        "local copy: --data PATH"
    )
