"""A loopback stand-in for the Hugging Face hub, which serves folders as models."""

from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler

from huggingface_hub import constants
from huggingface_hub.hf_api import api
from transformers.utils.hub import hf_api

from support.fake_api import LoopbackServer

COMMIT = "c0ffee".ljust(40, "0")


@contextmanager
def fake_hub(monkeypatch, cache, models, on_download=lambda name: None):
    """`models` maps a name on the hub to its folder."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            model, found, rest = self.path.lstrip("/").partition("/resolve/")
            self.file = models[model] / rest.partition("/")[2] if found else None
            exists = self.file and self.file.is_file()
            content = self.file.read_bytes() if exists else b""
            if "/api/" in self.path:
                exists = True
                content = (
                    b"[]" if "/tree/" in self.path else b'{"id": "", "sha": "%s"}' % COMMIT.encode()
                )
            self.send_response(200 if exists else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            if not exists:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            return content

        def do_GET(self):
            content = self.do_HEAD()
            if self.file:
                on_download(self.file.name)
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    hf_api()  # Made before the address changes, so that the real one is put back.
    with LoopbackServer(Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        files = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        for client in (api, hf_api()):
            monkeypatch.setattr(client, "endpoint", url)
        yield
