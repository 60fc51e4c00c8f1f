"""A figure or a panel as a widget, which leaves a still picture for when there is no kernel."""

import base64
import json
import secrets
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import traitlets
from anywidget import AnyWidget

from untaught.basics import Json, write_whole
from untaught.browser.looks import explained
from untaught.browser.model_session import ModelSession
from untaught.browser.protocol import respond
from untaught.browser.session import Session
from untaught.large.pretrained import Pretrained
from untaught.nn.model import Model
from untaught.notebook.document import Document
from untaught.publish.articles import our_articles
from untaught.training.events import edits
from untaught.training.moment import Moment
from untaught.training.run import Run


class Widget(AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    html = traitlets.Unicode().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)  # the class of the still picture's element

    def __init__(self, subject: Run | Moment | Model, name: str | None, args: Json) -> None:
        self._name, self._args, self._pinned, self._stills = name, args, dict[str, int](), list[Any]()
        self._session: Session | ModelSession
        if isinstance(subject, Model):
            is_large = isinstance(subject, Pretrained)
            self._home = next(each.name for each in our_articles() if each.model) if is_large else "model"
            self._session = ModelSession(self._home, subject)
        else:
            run = subject if isinstance(subject, Run) else subject.run.copy()
            assert isinstance(run, Run)
            self._home, self._session = run.demo, Session(run.definition)
            self._session.use(run)
            if isinstance(subject, Moment):
                self._pinned = {"at": subject.step, "edits": len(edits(subject.events, subject.step))}
        super().__init__(
            html=self._document(), title=name or "The panel", still=f"untaught-{secrets.token_hex(6)}"
        )
        self.on_msg(self._hear)

    def _document(self) -> str:
        if isinstance(self._session, Session):
            self._session.use(self._session.run)
        return Document(self._home, self._session, self._pinned).html(self._name, self._args)

    def save(self, path: str | PathLike[str]) -> None:
        """As one HTML file, which needs neither Python nor a network."""
        write_whole(Path(path), self._document().encode())

    def _hear(self, _: Any, message: Json, buffers: list[Any]) -> None:
        if "picture" in message:
            source = f"data:image/svg+xml;base64,{base64.b64encode(message['picture'].encode()).decode()}"
            for still in self._stills:
                still.update(
                    self._still(f'<img src="{source}" alt="{escape(self.title)}" style="max-width:100%">'),
                    raw=True,
                )
            return
        try:
            if isinstance(self._session, Session):
                self._session.use(self._session.run)
            reply, files = respond(lambda _: self._session, message["request"], buffers)
        except Exception as error:  # a kernel would swallow it, and the figure would wait for good
            reply, files = json.dumps({"error": explained(error), "looks": {}}), []
        self.send({"id": message["id"], "reply": reply}, files)

    def _still(self, content: str = "") -> dict[str, str]:
        """Until a browser has drawn the picture, it is the whole document, which draws itself."""
        frame = (
            f'<iframe title="{escape(self.title)}" width="100%" height="560" '
            f'style="border:0" srcdoc="{escape(self.html)}"></iframe>'
        )
        return {"text/html": f'<div class="{self.still}">{content or frame}</div>', "text/plain": repr(self)}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | self._still(), metadata

    def _ipython_display_(self) -> None:
        """As two outputs, since a notebook that has lost a widget shows an error and not its other forms."""
        from IPython.display import display

        display(super()._repr_mimebundle_()[0], raw=True)  # type: ignore[index, no-untyped-call]
        self._stills.append(display(self._still(), raw=True, display_id=True))  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return f"<Widget: {self.title}>"
