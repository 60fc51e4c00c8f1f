"""The `untaught` command."""

import argparse
import io
import json
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from untaught import folders
from untaught.basics import UntaughtError
from untaught.ledger import report
from untaught.ledger.measure import reproduce
from untaught.plotting import number
from untaught.publish.articles import read_article
from untaught.publish.build import build_site, chosen_articles
from untaught.publish.places import PACKAGE, SITE
from untaught.publish.server import serve
from untaught.publish.starter import write_starter
from untaught.training.demos import demo_names, find_demo
from untaught.training.experiment import Demo
from untaught.training.run import Run
from untaught.training.settings import Setting

_progress = Console(stderr=True)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UntaughtError(f"{message}. See “{self.prog} --help”.")


def _checked(setting: Setting) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return setting.parse(text)
        except UntaughtError as error:
            raise argparse.ArgumentTypeError(str(error).rstrip(".")) from None

    return parse


def _add_setting(parser: argparse.ArgumentParser, setting: Setting) -> None:
    explained = f"{setting.label}: {setting.accepts} (default {setting.default!r})".replace("%", "%%")
    parser.add_argument(f"--{setting.name}", type=_checked(setting), default=setting.default, help=explained)


def _add_training(demos: Any, name: str, demo: Demo) -> None:
    train = demos.add_parser(name)
    for setting in demo.settings:
        _add_setting(train, setting)
    if demo.takes_data:
        train.add_argument("--file", type=Path, help="sentences, minimal pairs, a grammar, or a game as JSON")
    train.add_argument("--save", type=Path, metavar="RUN.npz", help="write the run file")
    train.add_argument("--json", action="store_true", help="print the final metrics as one JSON object")
    train.set_defaults(act=_train, file=None, definition=demo)


def _demo_in(folder: Path) -> Demo:
    name = folders.add(folder)
    if folders.has(name, "demo"):
        return find_demo(name)
    if demo := read_article(name, folder / "page.md").demo:
        return find_demo(demo)
    raise UntaughtError(f"{folder} has no demo.py, and its page names no demo.")


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="untaught",
        description="Small Transformers that train from noise on worlds whose rules are known.",
    )
    commands = parser.add_subparsers(required=True, metavar="{new,build,train,reproduce}")

    new = commands.add_parser("new", help="start an article of your own")
    new.add_argument("folder", type=Path, metavar="DIR", help="its name is the article’s")
    new.set_defaults(act=_new)

    build = commands.add_parser("build", help="write the site, or just some articles")
    build.add_argument("folders", type=Path, nargs="*", metavar="DIR", help="articles of your own")
    build.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="where (default dist)")
    build.add_argument(
        "--offline", action="store_true", help="no effect: no page makes a third-party request"
    )
    build.add_argument("--only", choices=demo_names(), help="just what this demo needs")
    build.add_argument(
        "--single-file", action="store_true", help="each article as one HTML file, whole in itself"
    )
    build.add_argument(
        "--serve", action="store_true", help="then preview on loopback, rebuilding on a change"
    )
    _add_setting(build, Setting("port", "Port to preview on", 8000, 0, 65535))
    build.set_defaults(act=_build)

    train = commands.add_parser("train", help="train a demo here, by its name or its folder")
    demos = train.add_subparsers(required=True, dest="demo")
    asked = arguments[1] if arguments[:1] == ["train"] and len(arguments) > 1 else ""
    is_folder = "/" in asked or any(Path(asked, name).is_file() for name in ("demo.py", "page.md") if asked)
    for name in demo_names():
        if not (is_folder and name == asked):
            _add_training(demos, name, find_demo(name))
    if is_folder:
        _add_training(demos, asked, _demo_in(Path(asked)))

    ledger = commands.add_parser("reproduce", help="measure every published claim over many seeds")
    seeds = Setting("seeds", "Seeds", 1, 1, 1000)
    ledger.add_argument("folders", type=Path, nargs="*", metavar="DIR", help="articles of your own")
    ledger.add_argument(
        "--seeds",
        type=_checked(seeds),
        help="for every claim (default: each trial’s own, from 10 to 100)",
    )
    ledger.add_argument(
        "--jobs", type=_checked(Setting("jobs", "Jobs", 1, 1, 256)), help="processes (default: one a core)"
    )
    ledger.add_argument("--json", action="store_true", help="print the ledger as JSON")
    ledger.set_defaults(act=_reproduce)
    return parser


def _new(options: argparse.Namespace) -> None:
    write_starter(options.folder)
    print(f"Wrote {options.folder}. To see it: untaught build {options.folder} --serve")


def _build(options: argparse.Namespace) -> None:
    pages = build_site(options.out, only=options.only, given=options.folders, single_file=options.single_file)
    print(f"Wrote the site to {options.out}", flush=True)
    if options.serve:
        again = ["build", *map(str, options.folders), "--out", str(options.out)]
        again += ["--only", options.only] if options.only else []
        again += ["--single-file"] if options.single_file else []
        serve(options.out, options.port, pages[0], options.folders or [PACKAGE, SITE], again)


def _train(options: argparse.Namespace) -> None:
    if options.save and (options.save.is_dir() or not options.save.parent.is_dir()):
        raise UntaughtError(f"Cannot save as {options.save}. Name a file in a folder that exists.")
    settings = {setting.name: getattr(options, setting.name) for setting in options.definition.settings}
    run = Run(options.definition, data=options.file or "", **settings)
    reading = run.experiment.reading
    for line in reading.lines() if reading else ():
        print(line, file=sys.stderr)
    for _ in track(range(run.lap_end), f"Training {run.demo}", console=_progress):
        run.trainer.work()
        run.trainer.settle()
        if run.fault:
            raise UntaughtError(f"{run.fault} Try a lower learning rate.")
    if options.save:
        run.save(options.save)
    if options.json:
        print(
            json.dumps(run.metrics() | ({"kind": reading.kind, "tokens": reading.tokens} if reading else {}))
        )
        return
    table = Table("Metric", "Value")
    for name, value in run.metrics().items():
        table.add_row(Text(name), number(value))
    Console().print(table)


def _reproduce(options: argparse.Namespace) -> None:
    ours = [article.page.parent for article in chosen_articles([], None) if article.name in folders.names()]
    ledger = reproduce(options.folders or ours, options.seeds, options.jobs, _progress)
    if options.json:
        print(json.dumps(ledger, indent=1, ensure_ascii=False))
    else:
        Console().print(report.table(ledger))


def _cause(error: Exception) -> str | None:
    """In one line, unless it is a fault of this package's own."""
    if blamed := folders.blame(error, guests_only=True):
        return str(error) if re.match(r"\S+, line \d+", str(error)) else blamed
    if isinstance(error, OSError):
        return (
            f"cannot use {error.filename or 'that'}: {error.strerror or error}. "
            "Check the path and its permissions."
        )
    return str(error) if isinstance(error, UntaughtError) else None


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a group's name may be in any script
    try:
        given = list(sys.argv[1:] if arguments is None else arguments)
        options = _parser(given).parse_args(given)
        options.act(options)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not (cause := _cause(error)):
            raise
        print(f"untaught: {cause}", file=sys.stderr)
        return 2
    return 0
