"""Pausing, pacing and looking, done as the page does them, never change a run."""

import json

import pytest

from unit.helpers import TINY, fingerprint
from untaught import Run, figures, folders
from untaught.articles.workshop.presets import PRESETS
from untaught.browser import protocol

GENERAL = "machine step embeddings script gradient curves"
TRANSFORMER = f"{GENERAL} walk heads maps lens stream ablation sheet circuit examples inventions loss skills"
GAME = f"{TRANSFORMER} play swap table gap"
PANELS = {
    "agreement": ("agreement", None, GENERAL),
    "clockwork": ("clockwork", None, GAME),
    "dice": ("dice", None, "rewrite"),
    "noisy-dice": ("noisy-dice", None, "table"),
    "grammar": ("grammar", None, "machine inventions"),
    "induction": ("induction", None, TRANSFORMER),
    "game": ("workshop", "favourite", GAME),
    "text": ("workshop", "animals", TRANSFORMER),
    "letters": ("workshop", "names", "machine inventions"),
    "pairs": ("workshop", "pairs", "ablation step"),
    "rules": ("workshop", "telescope", "machine inventions loss"),
}
ARGUMENTS = {
    "agreement/sentence": {"draw": 2},
    "workshop/learned": {"batch": 1},
    "dice/formulas": {"check": True},
    "machine": {"off": ["L0H0"], "opened": "read-out", "backward": True},
    "play": {"turns": [1]},
}


def views_in(folder, prefix=""):
    names = [prefix + path.stem for path in sorted(folder.glob("[a-z]*.py*"))]
    return [name for name in names if hasattr(figures.find_figure(name), "view")]


def send(demo, **request):
    return json.loads(protocol.handle(json.dumps({"demo": demo, **request})))


def ask(demo, command, **args):
    reply = send(demo, command=command, args=args, views={})
    assert "error" not in reply, reply["error"]
    return reply


def look(demo, figure, **wish):
    answer = {"progress": 0}
    while "progress" in answer:
        answer = send(demo, views={"test": {"figure": figure, "args": ARGUMENTS.get(figure, {}), **wish}})[
            "views"
        ]["test"]
    return answer


def run_on_page(demo):
    return protocol._sessions[demo].run


def test_every_shared_view_is_tried():
    assert {view for _, _, views in PANELS.values() for view in views.split()} == set(
        views_in(folders.HOME.parent / "figures")
    )


@pytest.mark.parametrize(("demo", "preset", "views"), PANELS.values(), ids=PANELS)
def test_a_watched_run_equals_an_unwatched_one(demo, preset, views):
    settings = {"seed": 4, **(TINY if preset else {})}
    ask(demo, "open", link="&".join(f"{name}={value}" for name, value in settings.items()))
    if preset:
        ask(demo, "use_data", text=PRESETS[preset]())
    ask(demo, "advance", steps=3, seconds=1e9)
    ask(demo, "pause")
    for index, view in enumerate([*views.split(), *views_in(folders.place(demo) / "figures", f"{demo}/")]):
        answer = look(demo, view, **({"at": 2} if index % 2 else {}))
        assert answer.get("data", {}).get("step") == 3 - index % 2, (view, answer)
    ask(demo, "step")
    for command in ("link", "csv", "save"):
        assert ask(demo, command)["result"]
    assert ask(demo, "advance", steps=50, seconds=0)["frame"]["step"] == 5  # out of time after one
    ask(demo, "advance", steps=6, seconds=1e9)

    unwatched = Run(demo, data=PRESETS[preset]() if preset else "", **settings).train(11)
    assert fingerprint(run_on_page(demo)) == fingerprint(unwatched)


def test_an_untrained_models_rankings_are_not_taken_seriously():
    ask("dice", "open", link="")
    assert "does not play the game well enough" in look("dice", "dice/ablation")["data"]["payload"]["verdict"]


def test_a_view_that_fails_says_so_and_the_run_goes_on(monkeypatch):
    ask("clockwork", "open", link="")
    monkeypatch.setattr(figures.find_figure("walk"), "view", lambda moment: 1 / 0)
    assert "ZeroDivisionError" in look("clockwork", "walk")["error"]
    assert ask("clockwork", "step")["frame"]["step"] == 1
    assert "data" in look("clockwork", "heads")


def test_a_sweep_and_a_view_of_another_run_leave_the_readers_alone():
    settings = ask("agreement", "open", link="")["frame"]["settings"]
    task = ask("agreement", "call", figure="agreement/map", function="tasks", args={"settings": settings})[
        "result"
    ][3]
    answer = ask("agreement", "work", asker="sweep", figure="agreement/map", task=task)["result"]
    steps = ask("agreement", "step")["frame"]["step"]  # even if one slice was enough
    assert "error" not in ask("agreement", "rehearse", figure="agreement/map")["result"]
    while "progress" in answer:
        steps += bool(ask("agreement", "step"))
        answer = ask("agreement", "go_on", asker="sweep")["result"]
    assert answer["data"] == {"heads": 1, "trap": 0.5, "accuracy": 1}
    assert look("agreement", "machine", link="seed=9&step=12")["data"]["step"] == 12
    assert fingerprint(run_on_page("agreement")) == fingerprint(Run("agreement").train(steps))


def test_replay_moves_the_sliders_again_and_undo_restores_the_names():
    ask("agreement", "open", link="step=9&events=4:trap:0.1")
    trained = ask("agreement", "advance", steps=9, seconds=1e9)["frame"]
    assert ask("agreement", "replay")["result"] == {"moves": 1, "left": 0}
    assert ask("agreement", "advance", steps=9, seconds=1e9)["frame"]["identity"] == trained["identity"]
    edited = ask("agreement", "edit", weight="W_E", action="set", value=0, rows=[0, 1], columns=[0, 1])[
        "frame"
    ]
    assert edited["weights"] != trained["weights"]
    assert ask("agreement", "undo", everything=True)["frame"]["identity"] == trained["identity"]


def test_the_page_hears_of_a_fault_and_can_recover():
    ask("clockwork", "open", link="")
    block = {"weight": "W_E", "rows": [0, 10], "columns": [0, 64]}
    ask("clockwork", "edit", action="set", value=1e38, **block)
    broken = ask("clockwork", "edit", action="scale", value=1e38, **block)
    assert "An edit made some weights too large" in broken["frame"]["fault"]
    assert broken["frame"]["metrics"]["val_loss"] is None
    assert send("clockwork", views={"test": {"figure": "walk"}})["views"] == {}
    assert ask("clockwork", "advance", steps=3, seconds=1e9)["frame"]["step"] == 0
    assert ask("clockwork", "recover")["frame"]["fault"] is None
    assert fingerprint(run_on_page("clockwork")) == fingerprint(Run("clockwork"))
