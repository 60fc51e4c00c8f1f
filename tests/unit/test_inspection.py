"""Pausing, pacing and looking, done as the page does them, never change a run."""

import json

import pytest

from unit.helpers import TINY, fingerprint
from untaught import Run
from untaught.browser import protocol
from untaught.browser.views import VIEWS
from untaught.worlds.presets import PRESETS

POINTED = ["walk", "heads", "lens", "sheet"]
GAME = [*POINTED, "script", "stream", "ablation", "circle", "baselines", "corpus", "swap"]
WORKSHOP = [*POINTED, "script", "ablation", "world", "learned", "estimate"]
PANELS = {
    "agreement": ("agreement", None, ["script", "map", "sentence", "worked", "fronted", "influence"]),
    "clockwork": ("clockwork", None, GAME),
    "dice": ("dice", None, [*GAME, "formulas", "hunt"]),
    "noisy-dice": ("noisy-dice", None, ["odds", "noise"]),
    "game": ("workshop", "favourite", WORKSHOP),
    "text": ("workshop", "animals", WORKSHOP),
    "pairs": ("workshop", "pairs", WORKSHOP),
}
ARGUMENTS = {
    "sentence": {"draw": 2, "moment": 0},
    "worked": {"text": "the box near the keys"},
    "learned": {"draw": 1},
    "formulas": {"check": True},
    "heads": {"position": 3},
}


def ask(demo, command=None, views=(), **args):
    request = {"demo": demo, "command": command, "args": args}
    request["views"] = {view: ARGUMENTS.get(view, {}) for view in views}
    reply = json.loads(protocol.handle(json.dumps(request)))
    assert "error" not in reply
    assert not [shown for shown in reply["views"].values() if "error" in shown]
    return reply


def run_on_page(demo):
    return protocol._sessions[demo].run


def test_every_view_is_tried():
    assert {view for _, _, views in PANELS.values() for view in views} == set(VIEWS)


@pytest.mark.parametrize(("demo", "preset", "views"), PANELS.values(), ids=PANELS)
def test_a_watched_run_equals_an_unwatched_one(demo, preset, views):
    settings = {"seed": 4, **(TINY if preset else {})}
    ask(demo, "open", link="&".join(f"{name}={value}" for name, value in settings.items()))
    if preset:
        ask(demo, "use_preset", name=preset)
    assert list(ask(demo, views=views)["views"]) == views
    ask(demo, "advance", steps=3, seconds=1e9)
    ask(demo, "pause", views=views)
    ask(demo, "step")
    for command in ("link", "csv", "save"):
        assert ask(demo, command)["result"]
    ask(demo, "advance", steps=50, seconds=0)  # out of time after one step
    ask(demo, "advance", steps=6, seconds=1e9)

    unwatched = Run(demo, data=PRESETS[preset]() if preset else "", **settings).train(11)
    assert fingerprint(run_on_page(demo)) == fingerprint(unwatched)


@pytest.mark.parametrize("job", ["seeds", "map"])
def test_a_sweep_leaves_the_readers_run_alone(job):
    settings = ask("agreement", "open", link="")["frame"]["settings"]
    ask("agreement", "start_job", name=job, settings=settings)
    for _ in range(6):
        assert 0 < ask("agreement", "continue_job", name=job, seconds=0)["result"]["progress"] < 1
        ask("agreement", "step")
    ask("agreement", "end_job", name=job)
    assert fingerprint(run_on_page("agreement")) == fingerprint(Run("agreement").train(6))


def test_the_page_hears_of_a_fault_and_can_recover():
    ask("clockwork", "open", link="")
    block = {"weight": "W_E", "rows": [0, 10], "columns": [0, 64]}
    ask("clockwork", "edit", action="set", value=1e38, **block)
    broken = ask("clockwork", "edit", ["walk"], action="scale", value=1e38, **block)
    assert "An edit made some weights too large" in broken["frame"]["fault"]
    assert (broken["frame"]["metrics"]["val_loss"], broken["views"]) == (None, {})
    assert ask("clockwork", "advance", steps=3, seconds=1e9)["frame"]["step"] == 0
    assert ask("clockwork", "recover", ["walk"])["frame"]["fault"] is None
    assert fingerprint(run_on_page("clockwork")) == fingerprint(Run("clockwork"))
