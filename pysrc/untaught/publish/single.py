"""A page with everything that it needs folded into it, so that it runs from a file with no network."""

import base64
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from untaught.basics import UntaughtError

MOST_BYTES = 12_000_000
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png"}


def _as_url(path: str, content: bytes) -> str:
    kind = _TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def whole(name: str, html: str, assets: Mapping[str, bytes]) -> bytes:
    def font(found: re.Match[bytes]) -> bytes:
        path = f"assets/{found[1].decode()}"
        return f"url({_as_url(path, assets[path])})".encode()

    def inlined(found: re.Match[str]) -> str:
        path = unquote(found[1])
        if path not in assets:
            raise UntaughtError(f"{name}.html would link to {path}, which a single file cannot carry.")
        content = (
            re.sub(rb"url\(([\w-]+\.woff2)\)", font, assets[path]) if path.endswith(".css") else assets[path]
        )
        return f'"{_as_url(path, content)}"'

    content = re.sub(r'"(?:\./)?(assets/[^"]+)"', inlined, html).encode()
    if len(content) > MOST_BYTES:
        raise UntaughtError(
            f"{name}.html would be {len(content) / 1e6:.1f} MB, and the limit is {MOST_BYTES // 10**6}. "
            "Use smaller data or pictures, or import less of NumPy."
        )
    return content
