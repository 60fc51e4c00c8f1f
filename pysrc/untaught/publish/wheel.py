"""This very package as a wheel, for the built site to offer."""

import base64
import hashlib
import zipfile
from importlib.metadata import distribution

from untaught.publish.places import PACKAGE, SITE
from untaught.publish.runtime import zipped


def wheel() -> tuple[str, bytes]:
    """Its name and its content."""
    installed = distribution("untaught")
    info = f"untaught-{installed.version}.dist-info"
    files = {
        f"{home}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for home, folder in (("untaught", PACKAGE), ("untaught/site", SITE))
        for path in folder.rglob("*")
        if path.is_file() and not {"__pycache__", "node_modules"} & set(path.relative_to(folder).parts)
    }
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: untaught\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    hashes = {
        name: base64.urlsafe_b64encode(hashlib.sha256(file).digest()).rstrip(b"=")
        for name, file in files.items()
    }
    record = "".join(
        f"{name},sha256={hashes[name].decode()},{len(file)}\n" for name, file in sorted(files.items())
    )
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return f"untaught-{installed.version}-py3-none-any.whl", zipped(files, zipfile.ZIP_DEFLATED)
