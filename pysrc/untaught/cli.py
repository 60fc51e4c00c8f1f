"""The `untaught` command."""

import argparse
import io
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from untaught.basics import UntaughtError
from untaught.ledger import report
from untaught.ledger.measure import reproduce
from untaught.plotting import number
from untaught.publish.build import build_site
from untaught.publish.server import serve
from untaught.training.demos import demo_names, find_demo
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
    explained = f"{setting.label}: {setting.accepts} (default {setting.default})"
    parser.add_argument(f"--{setting.name}", type=_checked(setting), default=setting.default, help=explained)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="untaught",
        description="Small Transformers that train from noise on worlds whose rules are known.",
    )
    commands = parser.add_subparsers(required=True, metavar="{build,train,reproduce}")

    build = commands.add_parser("build", help="write the site")
    build.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="where (default dist)")
    build.add_argument("--offline", action="store_true", help="the pages make no third-party request")
    build.add_argument("--only", choices=demo_names(), help="just what this demo needs")
    build.add_argument("--serve", action="store_true", help="then preview on loopback; implies --offline")
    _add_setting(build, Setting("port", "Port to preview on", 8000, 0, 65535))
    build.set_defaults(act=_build)

    demos = commands.add_parser("train", help="train a demo here").add_subparsers(required=True, dest="demo")
    for demo in map(find_demo, demo_names()):
        train = demos.add_parser(demo.name)
        for setting in demo.settings:
            _add_setting(train, setting)
        if demo.takes_data:
            train.add_argument("--file", type=Path, help="sentences, minimal pairs, or a game as JSON")
        train.add_argument("--save", type=Path, metavar="RUN.npz", help="write the run file")
        train.add_argument("--json", action="store_true", help="print the final metrics as one JSON object")
        train.set_defaults(act=_train, file=None)

    ledger = commands.add_parser("reproduce", help="measure every published claim over many seeds")
    seeds = Setting("seeds", "Seeds", 1, 1, 1000)
    ledger.add_argument(
        "--seeds",
        type=_checked(seeds),
        help="for every claim (default: 100 for agreement, 10 or 20 otherwise)",
    )
    ledger.add_argument(
        "--jobs", type=_checked(Setting("jobs", "Jobs", 1, 1, 256)), help="processes (default: one a core)"
    )
    ledger.add_argument("--json", action="store_true", help="print the ledger as JSON")
    ledger.set_defaults(act=_reproduce)
    return parser


def _build(options: argparse.Namespace) -> None:
    build_site(options.out, offline=options.offline or options.serve, only=options.only)
    print(f"Wrote the site to {options.out}", flush=True)
    if options.serve:
        serve(options.out, options.port)


def _train(options: argparse.Namespace) -> None:
    if options.save and (options.save.is_dir() or not options.save.parent.is_dir()):
        raise UntaughtError(f"Cannot save as {options.save}. Name a file in a folder that exists.")
    settings = {setting.name: getattr(options, setting.name) for setting in find_demo(options.demo).settings}
    run = Run(options.demo, data=options.file or "", **settings)
    for _ in track(range(run.lap_end), f"Training {options.demo}", console=_progress):
        run.advance()
        if run.fault:
            raise UntaughtError(f"{run.fault} Try a lower learning rate.")
    if options.save:
        run.save(options.save)
    if options.json:
        print(json.dumps(run.metrics()))
        return
    table = Table("Metric", "Value")
    for name, value in run.metrics().items():
        table.add_row(Text(name), number(value))
    Console().print(table)


def _reproduce(options: argparse.Namespace) -> None:
    ledger = reproduce(options.seeds, options.jobs, _progress)
    if options.json:
        print(json.dumps(ledger, indent=1, ensure_ascii=False))
    else:
        Console().print(report.table(ledger))


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a group's name may be in any script
    try:
        options = _parser().parse_args(arguments)
        options.act(options)
    except UntaughtError as error:
        print(f"untaught: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        cause = f"cannot use {error.filename or 'that'}: {error.strerror or error}"
        print(f"untaught: {cause}. Check the path and its permissions.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
