"""Pausing, pacing and looking, done as the page does them, never change a run."""

import pytest

from unit.helpers import TINY, fingerprint
from unit.page import ask, look, send
from untaught import Run, figures, folders
from untaught.articles.workshop.presets import PRESETS
from untaught.basics import finish
from untaught.browser import protocol
from untaught.nn.transformer import Transformer
from untaught.specimen import Specimen
from untaught.worlds.vocabulary import Vocabulary

GENERAL = "typing machine step embeddings script gradient curves"
TRANSFORMER = (
    f"{GENERAL} walk heads maps lens stream ablation sheet circuit examples inventions loss skills ask"
)
GAME = f"{TRANSFORMER} play swap table gap"
PANELS = {
    "agreement": ("agreement", None, GENERAL),
    "clockwork": ("clockwork", None, GAME),
    "dice": ("dice", None, "rewrite"),
    "noisy-dice": ("noisy-dice", None, "table"),
    "grammar": ("grammar", None, "machine inventions"),
    "induction": ("induction", None, TRANSFORMER),
    "assistant": ("assistant", None, "ask machine curves"),
    "aloud": ("aloud", None, "ask step"),
    "speakers": ("speakers", None, "loss"),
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
        ask(demo, "use_data", content=PRESETS[preset]().encode())
    ask(demo, "advance", steps=3, seconds=1e9)
    ask(demo, "pause")
    for index, view in enumerate([*views.split(), *views_in(folders.place(demo) / "figures", f"{demo}/")]):
        answer = look(demo, view, args=ARGUMENTS.get(view, {}), at=2 if index % 2 else None)
        assert "payload" in answer, (view, answer)
    ask(demo, "step")
    for command in ("link", "csv", "save"):
        assert ask(demo, command)["result"]
    assert ask(demo, "advance", steps=50, seconds=0)["run"]["step"] == 5  # out of time after one
    ask(demo, "advance", steps=6, seconds=1e9)

    unwatched = Run(demo, data=PRESETS[preset]() if preset else "", **settings).train(11)
    assert fingerprint(run_on_page(demo)) == fingerprint(unwatched)


def test_an_untrained_models_rankings_are_not_taken_seriously():
    ask("dice", "open", link="")
    assert "does not play the game well enough" in look("dice", "dice/ablation")["payload"]["verdict"]


def test_a_view_that_fails_says_so_and_the_run_goes_on(monkeypatch):
    ask("clockwork", "open", link="")
    monkeypatch.setattr(figures.find_figure("walk"), "view", lambda moment: 1 / 0)
    assert "ZeroDivisionError" in look("clockwork", "walk")["error"]
    assert ask("clockwork", "step")["run"]["step"] == 1
    assert "payload" in look("clockwork", "heads")


def test_a_sweep_and_a_view_of_another_run_leave_the_readers_alone():
    settings = ask("agreement", "open", link="")["run"]["settings"]
    task = look("agreement", "agreement/map", call="tasks", args={"settings": settings})["payload"][3]
    wish, answer, steps = (
        {"figure": "agreement/map", "call": "work", "args": {"task": task}},
        {"progress": 0},
        0,
    )
    while "progress" in answer:
        answer, wish = send("agreement", looks={"sweep": wish})["looks"]["sweep"], True
        steps = ask("agreement", "step")["run"]["step"]
    assert answer["payload"] == {"heads": 1, "trap": 0.5, "accuracy": 1}
    other = look("agreement", "script", link="seed=9&step=12")["payload"]
    assert "seed=9" in str(other)
    assert fingerprint(run_on_page("agreement")) == fingerprint(Run("agreement").train(steps))


def test_replay_moves_the_sliders_again_and_undo_restores_the_names():
    ask("agreement", "open", link="step=9&events=4:trap:0.1")
    trained = ask("agreement", "advance", steps=9, seconds=1e9)["run"]
    assert ask("agreement", "replay")["result"] == {"moves": 1, "left": 0}
    assert ask("agreement", "advance", steps=9, seconds=1e9)["run"]["identity"] == trained["identity"]
    assert ask("agreement", "edit", event="W_E:0:1:0:1:set:0")["run"]["identity"] != trained["identity"]
    assert ask("agreement", "undo", everything=True)["run"]["identity"] == trained["identity"]


def test_the_page_hears_of_a_fault_and_can_recover():
    ask("clockwork", "open", link="")
    ask("clockwork", "edit", event="W_E:0:10:0:64:set:1e38")
    broken = ask("clockwork", "edit", event="W_E:0:10:0:64:scale:1e38")
    assert "An edit made some weights too large" in broken["run"]["fault"]
    assert broken["run"]["metrics"]["val_loss"] is None
    assert look("clockwork", "walk")["error"] == broken["run"]["fault"]
    assert ask("clockwork", "advance", steps=3, seconds=1e9)["run"]["step"] == 0
    assert ask("clockwork", "recover")["run"]["fault"] is None
    assert fingerprint(run_on_page("clockwork")) == fingerprint(Run("clockwork"))


def test_two_runs_of_one_demo_live_side_by_side():
    for name, seed in (("left", 1), ("right", 2)):
        send("agreement", session=name, command="open", args={"link": f"seed={seed}"})
    for name in ("left", "right", "left"):
        send("agreement", session=name, command="step")
    for name, seed, steps in (("left", 1, 2), ("right", 2, 1)):
        assert fingerprint(run_on_page(name)) == fingerprint(Run("agreement", seed=seed).train(steps))


@pytest.mark.parametrize("name", ["machine", "heads", "lens", "maps", "stream", "typing"])
def test_a_model_and_a_prompt_are_all_that_an_instrument_needs(name):
    moment, text = Run("dice").train(3).now(), "Pietro chiama Paolo <SEP>"
    alone = Transformer(moment.model.cfg, moment.model.weights, Vocabulary(moment.world.vocabulary.words))

    def shown(specimen, **args):
        return protocol.to_json(
            finish(figures.viewing(figures.find_figure(name), specimen, {"text": text, **args}))
        )

    assert shown(Specimen(alone)) == shown(moment)
    if name != "typing":
        assert shown(Specimen(alone), off=["L0H1"]) == shown(moment, off=["L0H1"]) != shown(moment)
