"""The cut-down Python that the panels download."""

import gzip
import io
import zipfile
from pathlib import Path

from untaught.publish.downloads import node_modules, numpy_wheel
from untaught.publish.places import PACKAGE, SITE
from untaught.publish.tools import cached, call, digest, find

_NATIVE_ONLY = ("publish", "ledger", "site", "cli.py", "__main__.py", "compile.py")
_PACKER = (SITE / "tools/pack-runtime.js", SITE / "tools/pack_runtime.py")


def package_zip() -> bytes:
    """The part of the package that runs in a browser, as source. The same sources give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(PACKAGE.rglob("*")):
            name = path.relative_to(PACKAGE)
            if path.suffix in (".py", ".wasm") and not set(name.parts) & set(_NATIVE_ONLY):
                archive.writestr(
                    zipfile.ZipInfo(f"untaught/{name.as_posix()}"), path.read_bytes(), zipfile.ZIP_DEFLATED
                )
    return content.getvalue()


def _squeeze(source: Path, target: Path) -> None:
    # Compressed here, under a name that no host will unpack or mislabel, since many hosts compress nothing.
    target.with_suffix(".bin").write_bytes(gzip.compress(source.read_bytes(), mtime=0))


def packed_runtime() -> dict[str, Path]:
    """Gzipped files by role: the interpreter, the standard library, NumPy and this package."""
    pyodide, wheel, package = node_modules() / "pyodide", numpy_wheel(), package_zip()

    def pack(folder: Path) -> None:
        (folder / "source").write_bytes(package)
        call(
            "Cutting down and compiling the runtime",
            [find("node"), _PACKER[0], pyodide, wheel, folder / "source", folder],
            folder,
        )
        for archive in list(folder.glob("*.zip")):
            _squeeze(archive, archive)
            archive.unlink()

    interpreter = cached(
        f"interpreter-{digest(bytes(pyodide))}",
        lambda folder: _squeeze(pyodide / "pyodide.asm.wasm", folder / "interpreter"),
    )
    libraries = cached(
        f"runtime-{digest(package, bytes(pyodide), bytes(wheel), *(p.read_bytes() for p in _PACKER))}", pack
    )
    return {
        path.stem: path
        for path in sorted([*interpreter.glob("*.bin"), *libraries.glob("*.bin")], key=lambda p: p.name)
    }
