"""The page's HTTP server. It can move an arm, so it answers only its own page, on loopback.

- Every address holds a token, new at each start, against other users and other local servers. There
  is no cookie.
- The browser is started with an address that works once, since the process list shows it.
- A `Host` other than loopback, or another `Origin`, is refused, against other sites and DNS
  rebinding.
- A content security policy allows only its own files, no framing and no HTML from strings.
"""

from __future__ import annotations

import io
import json
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from flask import Flask, Response, abort, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.serving import WSGIRequestHandler, make_server

from tutee.errors import CannotDo, TuteeError
from tutee.web.actions import Upload
from tutee.web.page_state import PageState
from tutee.web.shapes import View, plain, shapes_by_name

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST, _LARGEST_FILE = 64_000, 500_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSAL = "Open the whole address that tutee printed, with its token."


@dataclass(frozen=True)
class Page:
    url: str
    launch_url: str  # works once, since other users can read a browser's command line


@contextmanager
def serving(page_state: PageState, port: int = 0) -> Iterator[Page]:
    """Port 0 takes a free one."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        message = f"Cannot listen on port {port}: {error.strerror}. Give another, or none."
        raise CannotDo("port_unavailable", message) from error
    token, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    with listener:
        port = listener.getsockname()[1]
        page_state.open()
        app = _make_app(page_state, token, [ticket])
        server = make_server(
            _LOOPBACK, port, app, threaded=True, request_handler=_Quiet, fd=listener.fileno()
        )
    threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
    try:
        root = f"http://{_LOOPBACK}:{port}/"
        yield Page(f"{root}?token={token}", f"{root}?ticket={ticket}")
    finally:
        page_state.close()
        server.shutdown()


class _Quiet(WSGIRequestHandler):
    timeout = 30

    def log(self, type: str, message: str, *args: Any) -> None:
        """Every address holds the token, so none is logged."""


def _make_app(page_state: PageState, token: str, tickets: list[str]) -> Flask:
    """The token is in each address and in no cookie, which every port of this host would get."""
    app = Flask(__package__, static_url_path=f"/{token}")
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_REQUEST)

    @app.before_request
    def admit() -> ResponseReturnValue | None:
        local = request.host.rsplit(":", 1)[0] in (_LOOPBACK, "localhost")
        if not local or request.origin not in (None, f"http://{request.host}"):
            abort(403, _REFUSAL)
        if tickets and _same(request.args.get("ticket", ""), tickets[0]):
            tickets.clear()
            return redirect(f"/?token={token}")
        if not _same(request.path.split("/")[1] or request.args.get("token", ""), token):
            abort(403, _REFUSAL)
        return None

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def index() -> str:
        return render_template("index.html", token=token)

    @app.get(f"/{token}/state")
    def state() -> Response:
        return _json(page_state.report(request.args.get("known", -1, int)))

    @app.post(f"/{token}/do/<path:name>")
    def do(name: str) -> Response:
        values = request.get_json()
        if not isinstance(values, dict):
            abort(400)
        return _json({**page_state.act(name, values), **page_state.report()})

    @app.post(f"/{token}/upload/<path:name>")
    def upload(name: str) -> Response:
        request.max_content_length = _LARGEST_FILE
        file = Upload(request.args.get("file", ""), request.get_data())
        return _json({**page_state.act(name, {"file": file}), **page_state.report()})

    @app.get(f"/{token}/shape/<name>")
    def shape(name: str) -> Response:
        found = shapes_by_name.get(name) or abort(404)
        return Response(found.content, mimetype=found.media_type)

    @app.get(f"/{token}/export")
    def export() -> Response:
        names = request.args.getlist("name")
        try:
            content = page_state.knowledge.export(names)
        except TuteeError as error:
            abort(404, error.message)
        stem = " ".join(names[0].split()) if names else "memory"
        return send_file(io.BytesIO(content), as_attachment=True, download_name=f"{stem}.tutee")

    return app


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _json(view: View) -> Response:
    return Response(json.dumps(view, default=plain), mimetype="application/json")
