"""Scripts, styles and the runtime, each under a name made from its content."""

import base64
import hashlib
import json
import os
import subprocess
from pathlib import Path, PurePosixPath

from untaught.basics import Json, UntaughtError
from untaught.publish.downloads import node_modules, numpy_wheel
from untaught.publish.places import SITE
from untaught.publish.runtime import package_zip, packed_runtime
from untaught.publish.tools import digest, find

_SITE_PACKAGES = "/lib/python3.14/site-packages/*"


def bundle(entry: Path, *options: str, modules: Path | None = None) -> bytes:
    """One file from an entry point and all that it imports."""
    esbuild: list[str | Path] = [
        find("node"),
        node_modules() / "esbuild/bin/esbuild",
        entry,
        "--bundle",
        "--minify",
        "--log-level=error",
    ]
    environment = os.environ | {"NODE_PATH": str(modules or node_modules())}
    done = subprocess.run([*esbuild, *options], capture_output=True, env=environment, check=False)
    if done.returncode:
        raise UntaughtError(
            f"{entry.name} could not be bundled: {' '.join(done.stderr.decode().split()[:40])}"
        )
    return done.stdout


def _patched(source: bytes, old: str, new: str) -> bytes:
    if old.encode() not in source:
        raise UntaughtError(
            f"This Pyodide has no “{old}” to patch. Restore the pinned version in package.json."
        )
    return source.replace(old.encode(), new.encode())


class Assets:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}  # by path within the site

    def add(self, name: str, content: bytes) -> str:
        file = PurePosixPath(name)
        path = f"assets/{file.stem}-{digest(content)}{file.suffix}"
        self.files[path] = content
        return path

    def add_folder(self, name: str, contents: dict[str, bytes]) -> str:
        folder = f"assets/{name}-{digest(*contents.values())}"
        self.files |= {f"{folder}/{file}": content for file, content in contents.items()}
        return folder

    def script(self, source: str, *options: str) -> str:
        return self.add(source, bundle(SITE / "js" / source, *options))

    def d3(self, offline: bool) -> Json:
        folder = node_modules() / "d3"
        content, version = (
            (folder / "dist/d3.min.js").read_bytes(),
            json.loads((folder / "package.json").read_bytes())["version"],
        )
        return {
            "bundled": self.add("d3.js", content),
            "cdn": None if offline else f"https://cdn.jsdelivr.net/npm/d3@{version}/dist/d3.min.js",
            "integrity": f"sha384-{base64.b64encode(hashlib.sha384(content).digest()).decode()}",
        }

    def runtime(self) -> Json:
        contents = {f"{role}.bin": path.read_bytes() for role, path in packed_runtime().items()}
        contents["glue.js"] = (node_modules() / "pyodide/pyodide.asm.mjs").read_bytes()
        return {
            "worker": self.script("runtime/worker.js", "--format=esm", "--external:node:*", "--external:ws"),
            "files": {
                name.split(".")[0]: {"url": self.add(name, content), "bytes": len(content)}
                for name, content in contents.items()
            },
        }

    def pyscript(self) -> Json:
        """PyScript with the whole of Pyodide and NumPy, made to work whatever types a host serves them as."""
        stock, dist = node_modules() / "pyodide", node_modules() / "@pyscript/core/dist"
        loader = _patched((stock / "pyodide.mjs").read_bytes(), "pyodide.asm.mjs", "pyodide.asm.js")
        loader = _patched(loader, "instantiateStreaming(n,s)", "instantiate(await(await n).arrayBuffer(),s)")
        whole = {
            name: (stock / name).read_bytes()
            for name in ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
        }
        pyodide = self.add_folder(
            "pyodide",
            whole | {"pyodide.js": loader, "pyodide.asm.js": (stock / "pyodide.asm.mjs").read_bytes()},
        )
        core = self.add_folder(
            "pyscript", {path.name: path.read_bytes() for path in sorted(dist.glob("*.js"))}
        )
        archives = (
            self.add("numpy.zip", numpy_wheel().read_bytes()),
            self.add("untaught.zip", package_zip()),
        )
        return {
            "core": f"{core}/core.js",
            "interpreter": f"{pyodide}/pyodide.js",
            "archives": archives,
            "into": _SITE_PACKAGES,
        }
