import hashlib
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from recommender.models import Catalog, Item
from tests.recommender.importing.editions import colons, zipped


def picture(colour="red", size=(40, 60), kind="PNG", mode="RGB", **options):
    saved = io.BytesIO()
    Image.new(mode, size, colour).save(saved, kind, **options)
    return saved.getvalue()


def stored():
    return list(Catalog.objects.values()), list(Item.objects.values())


@pytest.fixture
def notes(db):
    """Run a command, and return what it told the user."""

    def notes(*arguments):
        said = io.StringIO()
        call_command(*map(str, arguments), stderr=said)
        return said.getvalue()

    return notes


@pytest.fixture
def refusal(notes):
    """Run a command that must fail and change nothing, and return its message."""

    def refusal(*arguments):
        before = stored()
        with pytest.raises(CommandError) as failure:
            notes(*arguments)
        assert stored() == before
        return str(failure.value)

    return refusal


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def serve():
    """Serve `answer(request) -> (status, headers, body)` on loopback, and return the address."""
    servers = []

    def serve(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = answer(self)
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def grouplens(serve, settings, tmp_path):
    archive = zipped(colons())
    files = {
        "/ml-1m.zip": archive,
        "/ml-1m.zip.md5": f"MD5 (ml-1m.zip) = {hashlib.md5(archive).hexdigest()}\n".encode(),
    }
    settings.DATA_DIR = tmp_path
    settings.MOVIELENS_URL = serve(
        lambda r: (200, {}, files[r.path]) if r.path in files else (404, {}, b"")
    )
    return files
