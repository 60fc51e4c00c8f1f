"""A plain static host on loopback, with the quirks of real ones available as options."""

import threading
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

from untaught.publish.server import QuietHandler


class _Handler(QuietHandler):
    def do_GET(self):
        host = self.server.host
        host.requests.append(self.path)
        if not (host.intercept and host.intercept(self)):
            super().do_GET()

    def do_POST(self):
        self.server.host.posts.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()

    def send_response(self, code, message=None):
        if code == HTTPStatus.OK:
            self.server.host.downloads.append(self.path)
        super().send_response(code, message)

    def guess_type(self, path):
        return (
            "application/octet-stream"
            if path.endswith(self.server.host.untyped)
            else super().guess_type(path)
        )

    def end_headers(self):
        for name, value in self.server.host.headers.items():
            self.send_header(name, value)
        super().end_headers()


@contextmanager
def hosting(folder, headers=None, untyped=()):
    """Yields `url`; the `requests`, `downloads` and `posts` so far; and `intercept`, to answer a GET."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        server.host = SimpleNamespace(
            url=url,
            requests=[],
            downloads=[],
            posts=[],
            intercept=None,
            headers=headers or {},
            untyped=untyped,
        )
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.host
        finally:
            server.shutdown()
