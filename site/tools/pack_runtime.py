"""Inside Pyodide: import what the panels use, then archive just those modules, compiled."""

import importlib
import marshal
import pkgutil
import site
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

PACKAGES = Path(site.getsitepackages()[0])
STDLIB = next(entry for entry in sys.path if entry.endswith(".zip"))
# Imported only when first used, so loading the package does not reveal them.
ON_DEMAND = ["numpy.random", "numpy.ma", "encodings.utf_8_sig", "encodings.cp437", "importlib.readers"]
# NumPy loads these at start-up. They are large, and the panels never call them.
STAND_INS = {
    "numpy/_core/_add_newdocs": "",
    "numpy/_core/_add_newdocs_scalars": "",
    "numpy/linalg/_umath_linalg": "",
    "numpy/random/__init__": (
        "from ._generator import Generator, default_rng\n"
        "from .bit_generator import SeedSequence\n"
        "class RandomState: ...\n"  # default_rng asks whether its seed is one
    ),
}


def bytecode(source: bytes, name: str) -> bytes:
    # Pyodide's own modules read their docstrings; the others can do without.
    code = compile(source, name, "exec", dont_inherit=True, optimize=0 if "pyodide" in name else 2)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def write_archive(path: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            is_source = name.endswith(".py")
            archive.writestr(
                zipfile.ZipInfo(name + "c" * is_source), bytecode(content, name) if is_source else content
            )


def loaded_from(folder: str) -> list[str]:
    paths = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return [path.removeprefix(f"{folder}/") for path in paths if path.startswith(f"{folder}/")]


for stem, source in STAND_INS.items():
    for original in PACKAGES.glob(f"{stem}.*"):
        original.unlink()
    (PACKAGES / f"{stem}.py").write_text(source)

ours = [found.name for found in pkgutil.walk_packages([str(PACKAGES / "untaught")], "untaught.")]
for module_name in [*ours, *ON_DEMAND]:
    importlib.import_module(module_name)

used = [*loaded_from(str(PACKAGES)), "untaught/nn/kernels/kernels.wasm"]
for package in ("numpy", "untaught"):
    write_archive(
        f"/tmp/{package}.zip",
        {name: (PACKAGES / name).read_bytes() for name in used if name.startswith(package)},
    )
with zipfile.ZipFile(STDLIB) as stdlib:
    write_archive(
        "/tmp/stdlib.zip",
        {name: stdlib.read(name) for name in loaded_from(STDLIB) if name in stdlib.namelist()},
    )
