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
from untaught.browser.protocol import respond
from untaught.nn.model import Model
from untaught.notebook.document import Document
from untaught.notebook.subjects import OfAModel, OfARun
from untaught.training.moment import Moment
from untaught.training.run import Run


class Widget(AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text("utf-8")
    html = traitlets.Unicode().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)  # the class of the still picture's element

    def __init__(self, subject: Run | Moment | Model, name: str | None, args: Json) -> None:
        self._name, self._args, self._stills = name, args, list[Any]()
        self._subject = OfAModel(subject) if isinstance(subject, Model) else OfARun(subject)
        super().__init__(
            html=self._document(), title=name or "The panel", still=f"untaught-{secrets.token_hex(6)}"
        )
        self.on_msg(self._hear)

    def _document(self) -> str:
        with self._subject.session(catch_up=True) as session:
            return Document(session, self._name, self._subject.pinned).html(self._args)

    def save(self, path: str | PathLike[str]) -> None:
        """As one HTML file, which needs neither Python nor a network."""
        write_whole(Path(path), (self.html if self._subject.is_gone else self._document()).encode())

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
            with self._subject.session(catch_up="command" in json.loads(message["request"])) as session:
                reply, files = respond(lambda _: session, message["request"], buffers)
        except Exception as error:  # a kernel would swallow it, and the figure would wait for good
            failure = {"error": explained(error)}
            looks = dict.fromkeys(json.loads(message["request"]).get("looks", ()), failure)
            reply, files = json.dumps(failure | {"looks": looks}), []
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
