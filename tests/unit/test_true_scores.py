"""A score means one thing from start to end, and never counts as new what the weights have met."""

import math
from pathlib import Path

import numpy as np
import pytest

import untaught
from unit.helpers import TINY, fingerprint
from unit.small_worlds import FACTS, SMALL, a_fact, facts, marked
from untaught import Run, Stage, UntaughtError, World
from untaught.basics import finish
from untaught.figures import loss, skills
from untaught.training.link import open_link, write_link

RELEASED = Path(__file__).parents[1] / "fixtures/released/3"
SENTENCES = "\n".join(f"the w{at % 20} sees the w{at // 20} now" for at in range(400))


def met_by(run):
    stages = map(run.curriculum.taking, range(run.step))
    return {run.world.spell(row) for step, stage in enumerate(stages) for row in stage.batch(step, {})[0]}


def test_a_run_that_will_use_up_its_tests_is_recall_from_its_first_record():
    run = Run(untaught.demo(facts(), steps=120, **SMALL))
    assert "recall" in skills.view(run.now())["title"]
    assert {record["recall"] for record in run.train().history} == {1}
    assert all("it_accuracy" in record for record in run.history)
    assert "it_accuracy (recall)" in run.plot().svg


def test_training_on_past_the_new_examples_stops_their_curve():
    run = Run(untaught.demo(facts(), steps=30, **SMALL)).train()
    assert all("it_accuracy" in record for record in run.history)
    assert skills.view(run.now())["verdict"] == ""
    run.train(120)
    assert {record["recall"] for record in run.history} == {0}
    assert "it_accuracy" not in run.metrics()
    shown = skills.view(run.now())
    assert "stops" in shown["verdict"]
    assert 30 * 8 <= shown["curves"][0]["points"][-1][0] < 150 * 8
    assert Run.from_bytes(run.to_bytes(), run.definition).metrics() == run.metrics()


def test_only_the_skill_that_runs_out_stops():
    def sample(rng):
        return ["few", rng.integers(40), "x"] if rng.random() < 0.5 else ["many", *rng.integers(40, size=3)]

    tested = {name: lambda words, name=name: [2] * (words[0] == name) for name in ("few", "many")}
    run = Run(untaught.demo(World(sample, skills=tested), steps=10, **SMALL)).train(100)
    assert ("few_accuracy" in run.metrics(), "many_accuracy" in run.metrics()) == (False, True)


@pytest.mark.parametrize(
    "options", [{"answer": "="}, {"skills": {"it": lambda words: [3]}}], ids=["answer", "skill"]
)
@pytest.mark.parametrize("earlier", [10, 150])
def test_what_an_earlier_stage_trained_on_is_no_test_in_a_later_one(options, earlier):
    later = World(a_fact, held_out=FACTS[:40], **options)
    run = untaught.train(
        untaught.demo([Stage("all", World(a_fact), steps=earlier), Stage("some", later, steps=5)], **SMALL)
    )
    new = {" ".join(fact) for fact in FACTS[:40]} - met_by(run)
    assert bool(new) == (earlier == 10)
    assert (run.metrics()["recall"], run.metrics()["held_out"]) == (not new, len(new) or 40)
    assert not new or {run.world.spell(row) for row in run.experiment.tested(1000)} == new


def test_a_question_is_given_away_by_its_answer_or_by_being_marked_but_not_by_a_quiz():
    words = sorted({word for fact in FACTS for word in fact})
    last = Stage("some", World(a_fact, answer="=", held_out=FACTS[:40]), steps=1)
    quiz = World(lambda rng: a_fact(rng)[:3] + a_fact(rng)[:3], words=words)
    exam = World(lambda rng: a_fact(rng)[:3], answer="=", reward=len, words=words)
    runs = (Run(untaught.demo([Stage("first", each, steps=200), last], **SMALL)) for each in (quiz, exam))
    assert [run.curriculum.stages[1].runs_out_of_tests() for run in runs] == [False, True]


def test_sentences_that_the_start_trained_on_are_no_tests():
    first = untaught.train("workshop", data=SENTENCES, **TINY)
    second = Run("workshop", data=SENTENCES, start=first, seed=2, **TINY)
    new = [each for each in second.experiment.held_out if each not in first.experiment.training]
    assert 0 < second.metrics()["held_out"] == len(new) < len(second.experiment.held_out)
    surprise = -finish(second.experiment.sentence_log_probs(new)).sum() / sum(len(each) - 1 for each in new)
    assert second.metrics()["val_loss"] == pytest.approx(surprise)


def test_running_text_that_the_start_trained_on_is_no_test_however_it_was_cut():
    rng = np.random.default_rng(0)
    one, other = ("".join(rng.choice(list("abcdefg "), 12_000)) for _ in range(2))
    first = untaught.train("workshop", data=f"abc{one}{other}", kind="text", **TINY)
    again, new = (Run("workshop", data=text, kind="text", start=first, **TINY) for text in (one, one[::-1]))
    assert (again.metrics()["recall"], "recall" in new.metrics()) == (1, False)
    assert "recall" in loss.view(again.now())["curves"][-1]["name"]


def test_redo_keeps_the_start():
    demo = untaught.demo(facts(), steps=10, **SMALL)
    first = untaught.train(demo)
    redone = Run(demo, start=first).train().redo(seed=2)
    assert np.array_equal(redone.model.W_E, first.model.W_E)
    assert fingerprint(redone.train()) == fingerprint(Run(demo, start=first, seed=2).train())


def test_a_released_file_with_a_start_rewinds_to_it_and_knows_what_it_met():
    demo = untaught.demo(facts(), steps=10, **SMALL)
    run, first = untaught.load(RELEASED / "own-started.npz", demo), untaught.train(demo)
    np.testing.assert_allclose(run.at(0).model.W_E, first.model.W_E, atol=0.01)
    assert not met_by(first) & {run.world.spell(row) for row in run.at(0).experiment.tested(1000)}


def test_a_file_or_a_link_does_not_open_under_another_reward():
    run = untaught.train(marked(1))
    for content in (run.to_bytes(), (RELEASED / "own-marked.npz").read_bytes()):
        assert Run.from_bytes(content, marked(1)).metrics()["reward"] > 0.5
        with pytest.raises(UntaughtError, match="another reward"):
            Run.from_bytes(content, marked(-1))
    assert "trained in another way" in open_link(marked(-1), write_link(run)).problems[0]
    for link in (write_link(run), (RELEASED / "own-marked.link").read_text().strip()):
        opened = open_link(marked(1), link)
        assert (opened.problems, opened.step) == ([], 30)


def test_a_score_that_is_no_number_is_blamed_on_measure_and_loses_nothing():
    scores = {"share": 0.5}
    run = Run(untaught.demo(facts(), steps=40, measure=lambda ask: scores, **SMALL)).train(3)
    scores["share"] = math.nan
    with pytest.raises(UntaughtError, match="At step 4, measure gave “nan” for “share”"):
        run.train()
    scores["share"] = 0.25
    assert (run.fault, run.train().step, len(run.history)) == (None, 40, 41)


@pytest.mark.parametrize("name", ["examples", "step", "recall", "parameters", "val_loss", "it_accuracy"])
def test_a_score_cannot_take_a_name_that_the_run_needs(name):
    with pytest.raises(UntaughtError, match=f"cannot call a score “{name}”"):
        Run(untaught.demo(facts(), measure=lambda ask: {name: 3}, **SMALL))
