"""A page's pretrained model: its weights arrive a piece at a time, and figures then look at it."""

import numpy as np

from untaught.basics import UntaughtError, Work
from untaught.browser.looks import Looks, Wish
from untaught.browser.session import Summary
from untaught.nn.model import Model
from untaught.specimen import Specimen

WORKING_BYTES = 40_000_000  # besides the weights, for the longest prompt


class ModelSession:
    def __init__(self, name: str, model: Model | None = None) -> None:
        self.name, self.looks = name, Looks(self.reach)
        self._specimen = None if model is None else Specimen(model)
        self._content = np.empty(0, np.uint8)

    @property
    def is_open(self) -> bool:
        return self._specimen is not None

    @property
    def model(self) -> Model | None:
        return None if self._specimen is None else self._specimen.model

    def reserve(self, size: int) -> None:
        """Before the download, so that a device with too little memory is spared it."""
        try:
            if len(self._content) != size:
                self._content = np.empty(size, np.uint8)
            np.empty(WORKING_BYTES, np.uint8)
        except MemoryError:
            needed = (size + WORKING_BYTES) // 10**6
            raise UntaughtError(
                f"This device could not spare the {needed} MB of memory that the model needs."
            ) from None

    def pause(self) -> None:
        """There is nothing to pause, but any command is answered with a summary."""

    def receive(self, at: int, piece: bytes) -> None:
        self._content[at : at + len(piece)] = np.frombuffer(piece, np.uint8)

    def open(self) -> None:
        if not self._specimen:
            from untaught.large.packed import unpack  # only a model's own page has this

            self._specimen = Specimen(unpack(self._content))

    def reach(self, wish: Wish) -> Work[Specimen]:
        if not self._specimen:
            raise UntaughtError("The model has not been loaded.")
        yield from ()
        return self._specimen

    def summary(self) -> Summary:
        """To the page, a model is a run that never takes a step."""
        return Summary(
            origin=self.name,
            identity=self.name,
            link=None,
            stem=self.name,
            settings={},
            firstSettings={},
            step=0,
            steps=1,
            batch=1,
            unit="",
            training=False,
            replayTo=0,
            atEnd=False,
            atLimit=True,
            fault=None,
            undoable=0,
            metrics={},
            milestones=[],
            history=[],
            checkpoints=[],
            stages=[],
            events=[],
        )
