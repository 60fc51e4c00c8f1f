"""Markdown articles and templates into HTML."""

import inspect
import json
import os
import re
import tomllib
from dataclasses import asdict, dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from untaught.basics import Json, UntaughtError
from untaught.browser.link import SPEED
from untaught.browser.protocol import look, to_json
from untaught.browser.session import Session
from untaught.ledger.report import Quotes
from untaught.publish.places import SITE
from untaught.training import runfile
from untaught.training.demos import demo_names
from untaught.worlds import calling, reading

_markdown = (
    MarkdownIt("commonmark", {"typographer": True})
    .enable(["table", "smartquotes"])
    .use(anchors_plugin, max_level=3)
)


@dataclass
class Page:
    name: str
    body: str
    title: str
    description: str
    label: str = ""  # in the menu
    order: int = 99
    picture: dict[str, str] = field(default_factory=dict)  # by theme

    @property
    def is_demo(self) -> bool:
        return self.name in demo_names()

    @property
    def folder(self) -> str:
        return "" if self.name == "index" else f"{self.name}/"


def read_page(path: Path) -> Page:
    _, header, body = path.read_text("utf-8").split("+++\n", 2)
    return Page(path.stem, body, **tomllib.loads(header))


def _source(module: str, name: str = "") -> Markup:
    """The real source of a module, or of one thing in it, coloured."""
    found = import_module(module)
    code = inspect.getsource(getattr(found, name) if name else found)
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))


def _inline_json(value: Any) -> Markup:
    return Markup(to_json(value).replace("<", "\\u003c"))


class Renderer:
    def __init__(self, pages: list[Page], shared: Json) -> None:
        self.pages = {page.name: page for page in pages}
        self.templates = Environment(
            loader=FileSystemLoader(SITE / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.filters |= {
            "inline_json": _inline_json,
            "markdown": lambda text: Markup(_markdown.renderInline(str(text))),
        }
        results = Quotes(json.loads((SITE / "results.json").read_bytes()))
        # Link previews are the one thing that needs to know the site's own address.
        address = os.environ.get("UNTAUGHT_SITE_URL", "").rstrip("/")
        self.templates.globals |= {
            **shared,
            "pages": self.pages,
            "results": results,
            "source": _source,
            "limits": {**vars(reading), **vars(calling), "MOST_RUN_BYTES": runfile.MOST_BYTES},
            "address": address,
            "speed": SPEED,
        }
        self.terms = set(re.findall(r'<h3 id="([^"]+)"', _markdown.render(self.pages["glossary"].body)))

    def render(self, page: Page, script: str | None) -> dict[str, str]:
        """The article and, for a demo, its embed page, by path."""
        context: Json = {"page": page, "script": script, "root": "../" if page.folder else "./"}
        if page.is_demo:
            context |= _untrained(page.name)
        blocks: list[Markup] = []
        figures: list[Markup] = []

        def block(template: str, **options: Any) -> Markup:
            """Markdown would mangle a template's HTML, so a numbered comment stands in for it."""
            blocks.append(Markup(self.templates.get_template(template).render(context | options)))
            return Markup(f"<!--{len(blocks) - 1}-->")

        def figure(name: str, **options: Any) -> Markup:
            slot = block(f"figures/{name}.html", name=name, **options)
            figures.append(blocks[-1])
            return slot

        context["panel_template"] = self.templates.select_template(
            [f"panels/{page.name}.html", "panels/game.html"]
        ).name
        calls = {"figure": figure, "block": block, "panel": lambda: block(context["panel_template"])}
        html = _markdown.render(self.templates.from_string(page.body).render(context | calls))
        html = re.sub(r"<!--(\d+)-->", lambda slot: blocks[int(slot[1])], html)
        outputs = {f"{page.folder}index.html": ("article.html", context | {"content": Markup(html)})}
        if page.is_demo:
            outputs[f"embed/{page.folder}index.html"] = (
                "embed.html",
                context | {"root": "../../", "figures": figures},
            )
        return {
            path: self._link(self.templates.get_template(template).render(values), values["root"])
            for path, (template, values) in outputs.items()
        }

    def _link(self, html: str, root: str) -> str:
        """Resolve `term:` and `page:` links. A link to a page that is not being built becomes plain text."""

        def resolve(link: re.Match[str]) -> str:
            kind, target, text = link.groups()
            if kind == "term":
                if target not in self.terms:
                    raise UntaughtError(f"The glossary has no entry “{target}”. Add one to glossary.md.")
                return f'<a class="term" href="{root}glossary/#{target}">{text}</a>'
            name, mark, anchor = target.partition("#")
            return (
                f'<a href="{root}{self.pages[name].folder}{mark}{anchor}">{text}</a>'
                if name in self.pages
                else text
            )

        return re.sub(r'<a href="(term|page):([^"]+)">(.*?)</a>', resolve, html, flags=re.DOTALL)


def _untrained(demo: str) -> Json:
    """The default run before its first step, so that every figure is drawn before Python has loaded."""
    session = Session(demo)
    session.open("")
    return {
        "demo": session.demo,
        "settings": {setting.name: asdict(setting) for setting in session.demo.settings},
        "frame": session.frame(),
        "model_module": type(session.run.model).__module__,
        "world": session.run.world,
        "preview": lambda view: look(session, view, {}),
    }
