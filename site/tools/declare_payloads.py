"""Write site/js/payloads.d.ts from Python's own types, so that each side checks the other."""

import json
from collections import abc
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from untaught import figures, folders
from untaught.browser.training_session import Summary

PLAIN = {int: "number", float: "number", str: "string", bool: "boolean", NoneType: "null", None: "null"}


def spelled(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return parts[1]
    if origin is NotRequired:
        return f"({spelled(parts[0])} | undefined)"
    if origin in (Union, UnionType):
        return f"({' | '.join(map(spelled, parts))})"
    if origin is Literal:
        return f"({' | '.join(map(json.dumps, parts))})"
    if origin in (list, abc.Sequence) or (origin is tuple and parts[-1] is ...):
        return f"{spelled(parts[0])}[]"
    if origin is tuple:
        return f"[{', '.join(map(spelled, parts))}]"
    if origin is dict:
        return f"Record<string, {spelled(parts[1])}>"
    if is_typeddict(kind):
        fields = get_type_hints(kind, include_extras=True).items()
        return f"{{ {' '.join(f'{name}: {spelled(each)};' for name, each in fields)} }}"
    return PLAIN.get(kind, "Data")


def declared(folder: Path, prefix: str) -> dict[str, Any]:
    """Each figure's payload by the figure's name, and the types that it is made of by their own."""
    found: dict[str, Any] = {}
    for path in sorted(folder.glob("[!_]*.py")):
        names = vars(figures.find_figure(prefix + path.stem))
        found |= {name: kind for name, kind in names.items() if is_typeddict(kind)}
        found[path.stem] = found.pop("Payload")
    return found


def namespace(name: str, kinds: dict[str, Any]) -> str:
    lines = "".join(f"  type {each} = {spelled(kind)};\n" for each, kind in kinds.items())
    return f"declare namespace {name.replace('-', '_')} {{\n{lines}}}\n"


shared = declared(Path(figures.__file__).parent, "")
for module in ("anatomy", "curves", "pointing"):
    shared |= {
        name: kind for name, kind in vars(figures.find_figure(f"kit.{module}")).items() if is_typeddict(kind)
    }
text = namespace("Payloads", shared | {"Summary": Summary})
text += namespace("Payloads.large", declared(Path(figures.__file__).with_name("large"), "large."))
for folder in sorted(folders.HOME.glob("*/figures")):
    text += namespace(f"Payloads.{folder.parent.name}", declared(folder, f"{folder.parent.name}/"))
(Path(__file__).parents[1] / "js/payloads.d.ts").write_text(text)
