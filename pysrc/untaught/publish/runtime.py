"""The cut-down Python that the panels download."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from untaught import folders
from untaught.basics import UntaughtError
from untaught.publish.articles import LARGE_FIGURES, Article, our_articles, read_article
from untaught.publish.downloads import node_modules, numpy_wheel
from untaught.publish.imports import for_the_browser, modules_of
from untaught.publish.places import PACKAGE, SITE
from untaught.publish.tools import ToolError, cached, call, digest, find, squeezed

_PACKER = (SITE / "tools/pack-runtime.js", SITE / "tools/pack_runtime.py")
_LARGE = (PACKAGE / "large", LARGE_FIGURES)
_DATA_ENDINGS = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".cfg", ".npy", ".npz")


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    """The same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), file, method)
    return content.getvalue()


def shipped_apart(article: Article) -> list[str]:
    """Articles whose Python only this page downloads: other people's, or one about a pretrained model."""
    return [home for home in article.homes if article.model or not folders.is_ours(home)]


def _in_package(paths: Iterable[Path]) -> dict[str, bytes]:
    return {f"untaught/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes() for path in paths}


def package_zip() -> bytes:
    """The part of the package that every page has, as source."""
    apart = [*_LARGE, *(each.page.parent for each in our_articles() if each.model)]
    paths = [path for path in for_the_browser(PACKAGE) if not any(map(path.is_relative_to, apart))]
    return zipped(_in_package([*paths, PACKAGE / "nn/kernels/kernels.wasm"]), zipfile.ZIP_DEFLATED)


def _guests_zip(names: list[str]) -> bytes:
    """Their Python, and the data files beside it."""
    files: dict[str, bytes] = {}
    for name in names:
        folder = folders.place(name)
        if read_article(name, folder / "page.md").model:
            files |= _in_package(path for each in _LARGE for path in for_the_browser(each))
        if folders.is_ours(name):
            files |= _in_package(for_the_browser(folder))
            continue
        data = [
            path
            for path in folder.iterdir()
            if path.suffix in _DATA_ENDINGS and path.stem not in ("stored", "results")
        ]
        for path in (*for_the_browser(folder), *data, folder / "page.md"):
            files[f"untaught-guests/{name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    return zipped(files)


def _packed(doing: str, job: dict[str, object], source: bytes = b"") -> list[Path]:
    pyodide, wheel = node_modules() / "pyodide", numpy_wheel()

    def pack(folder: Path) -> None:
        (folder / "source").write_bytes(source)
        call(doing, [find("node"), _PACKER[0], pyodide, wheel, folder, json.dumps(job)], folder)

    key = digest(
        json.dumps(job).encode(), source, bytes(pyodide), bytes(wheel), *(p.read_bytes() for p in _PACKER)
    )
    return sorted(cached(f"runtime-{key}", pack).glob("*.zip"))


def runtime_parts(guests: list[str] | None = None) -> dict[str, bytes]:
    """Files by role: the interpreter, the standard library, NumPy, this package and any guests.

    The libraries are cut down to what this package and the guests import, and change only when that does.
    """
    asked = modules_of(PACKAGE)
    for name in guests or ():
        asked = modules_of(folders.place(name)) | asked
    try:
        archives = _packed("Cutting down NumPy and the standard library", {"modules": sorted(asked)})
    except ToolError as error:
        if missing := re.search(r"^MISSING (\S+)", error.output, re.MULTILINE):
            raise UntaughtError(f"{asked[missing[1]]}: Python in a browser has no {missing[1]}.") from None
        raise
    archives += _packed("Compiling the package", {}, package_zip())
    files = {"interpreter": node_modules() / "pyodide/pyodide.asm.wasm"} | {
        path.stem: path for path in archives
    }
    parts = {role: path.read_bytes() for role, path in files.items()}
    return parts | ({"guest": _guests_zip(guests)} if guests else {})


def packed_runtime(guests: list[str] | None = None) -> dict[str, bytes]:
    """The same parts as a page downloads them."""
    return squeezed(runtime_parts(guests))
