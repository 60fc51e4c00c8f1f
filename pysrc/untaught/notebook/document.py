"""One figure or panel as a whole HTML document, with its picture's data in it."""

from pathlib import Path
from typing import Any

from markupsafe import Markup

from untaught import folders
from untaught.basics import Json, finish
from untaught.browser.looks import Wish, answering
from untaught.browser.model_session import ModelSession
from untaught.browser.protocol import to_json
from untaught.browser.session import Session
from untaught.figures import find_figure
from untaught.large.pretrained import Pretrained
from untaught.nn.transformer import Transformer
from untaught.notebook import modules
from untaught.publish import figures
from untaught.publish.articles import Article
from untaught.publish.assets import D3, stylesheets
from untaught.publish.figures import Placing
from untaught.publish.pages import Draft

_SHARED = {
    "pages": {},
    "single": True,
    "in_notebook": True,
    "wheel": "",
    "root": "",
    "address": "",
    "weights": None,
}


class Document(Draft):
    def __init__(self, home: str, session: Session | ModelSession, pinned: Json) -> None:
        """`home` is the article whose figures it can use. `pinned` may name a moment."""
        self.session, self.pinned = session, pinned
        is_run = isinstance(session, Session)
        article = Article(
            home,
            Path(home),
            "",
            home,
            demo=home * is_run,
            model=home * isinstance(session.model, Pretrained),
            reference=True,
        )
        everywhere = {"guesses_everywhere": isinstance(session.model, Transformer)}
        super().__init__(article, _SHARED | everywhere, stored={})

    def _session(self) -> Session:
        assert isinstance(self.session, Session)
        return self.session

    def _require_demo(self) -> None:
        pass

    def _told(self, placed: Placing) -> Json:
        told = {"figure": placed.address, "args": placed.args, "options": placed.options, **self.pinned}
        if placed.is_sweep:
            return told | {"shipped": {"wish": {}, "payload": find_figure(str(placed.address)).gather([])}}
        if placed.address:
            wish: Wish = {"figure": placed.address, "args": placed.args, **self.pinned}  # type: ignore[typeddict-item]
            told["shipped"] = {
                "wish": wish,
                "payload": finish(answering(wish, self.session.reach))["payload"],
            }
        return told

    def html(self, name: str | None, args: dict[str, Any]) -> str:
        """The figure of that name, or with none, the panel."""
        content = self._panel() if name is None else self.figure(name, **args)
        imports, drawings = figures.drawings([placed for placed, _ in self.placed])
        entry, addresses = modules.import_map(
            f'{imports}import {{ start }} from "untaught/notebook/start.js";start({drawings});'
        )
        sheets = stylesheets([folders.place(home) for home in self.article.homes])
        return self.page(
            "notebook.html",
            shown=content,
            run=self.session.summary(),
            own_styles=Markup(modules.styles(sheets).replace("</", "<\\/")),
            d3_source=Markup(D3.read_text("utf-8")),
            imports=Markup(to_json({"imports": addresses})),
            entry=Markup(entry),
        )
