"""Questions and answers, marks, starting from another run, and training in stages."""

import copy
from itertools import product

import numpy as np
import pytest

import untaught
from unit.helpers import fingerprint
from untaught import Run, Setting, Stage, UntaughtError, World
from untaught.basics import finish
from untaught.figures import as_work, ask, find_figure, inventions
from untaught.nn import ops
from untaught.training.link import open_link, write_link
from untaught.training.marking import marked_task
from untaught.worlds.language import END, START

SMALL = {"layers": 1, "heads": 2, "width": 16, "batch_size": 8}
LETTERS = list("abcd")


def reverse(rng):
    word = rng.choice(LETTERS, 3).tolist()
    return [*word, "=", *word[::-1]]


def first(rng):
    word = rng.choice(LETTERS, 2).tolist()
    return [*word, "?", word[0]]


def marked(cost):
    return World(
        first,
        answer="?",
        reward=lambda words: 1 if words[3:] == words[:1] else -cost,
        words=[*LETTERS, "?"],
        longest=4,
    )


REVERSE = World(reverse, answer="=", words=[*LETTERS, "="], longest=7)
STAGED = untaught.demo(
    [Stage("reverse", REVERSE, steps=20), Stage("marks", marked, steps=10, muon_rate_gain=0)],
    [Setting("cost", "Cost", 0.0)],
    **SMALL,
)


def test_a_world_with_answers_learns_to_stop_and_counts_whole_answers():
    run = untaught.train(untaught.demo(REVERSE, steps=250, rate=0.003, **SMALL | {"width": 32}))
    for moment in (run.at(25), run.now()):
        tests = [run.world.spell(each).split() for each in moment.experiment.tested(1000)]
        written = moment.answers(words[:4] for words in tests)
        share = np.mean([answer == words[4:] for answer, words in zip(written, tests, strict=True)])
        assert finish(moment.experiment.measuring(True))["answer_accuracy"] == pytest.approx(share)
    assert run.at(25).metrics()["answer_accuracy"] < 0.9 < share
    assert run.answers("a b c =") == run.answers(["a b c ="]) == [["c", "b", "a"]]
    assert run.generate("a b c =", temperature=0) == "a b c = c b a"
    assert all(
        len(each["text"].split("=")[0].split()) == 3 for each in inventions.view(run.now())["inventions"]
    )
    assert (ask.view(run.now(), "a b c")["answer"], ask.view(run.now(), "a b c")["good"]) == ("c b a", True)


def test_the_rewards_gradient_is_that_of_the_expected_reward():
    model = Run(untaught.demo(marked(0.3), **SMALL)).model
    model.weights = {name: weight.astype(float) for name, weight in model.weights.items()}
    question, tokens = (START, 3, 4, 7), range(model.cfg.d_vocab)
    answers = [(END,), *((one, two) for one in tokens if one != END for two in tokens)]
    texts = [question + answer for answer in answers]
    marks = dict(zip(texts, np.random.default_rng(0).normal(size=len(texts)), strict=True))

    def chances(model):
        guesses = (ops.softmax(model(text[:-1])[0, len(question) - 1 :]) for text in texts)
        return np.array(
            [each[range(len(answer)), answer].prod() for each, answer in zip(guesses, answers, strict=True)]
        )

    # Every pair of tries, weighed by its chance, gives the average of what training does.
    odds, total = dict(zip(texts, chances(model), strict=True)), dict.fromkeys(texts, 0.0)
    assert sum(odds.values()) == pytest.approx(1)
    for pair in product(texts, repeat=2):
        for text, credit in zip(pair, marked_task([question], pair, marks.get).credit, strict=False):
            total[text] += credit * odds[pair[0]] * odds[pair[1]]
    whole = marked_task([question], texts, marks.get)._replace(credit=np.array(list(total.values())))
    grads = whole.gradients(model)[1]
    for name in ("W_E", "blocks.0.attn.W_V", "blocks.0.mlp.W_in"):
        direction, ends = np.random.default_rng(1).normal(size=grads[name].shape), []
        for step in (1e-6, -1e-6):
            moved = copy.deepcopy(model)
            moved.weights[name] += step * direction
            ends.append(chances(moved) @ list(marks.values()))
        assert -(grads[name] * direction).sum() == pytest.approx((ends[0] - ends[1]) / 2e-6, rel=1e-4)


def test_marks_alone_teach_a_world_that_gives_only_questions():
    world = World(
        lambda rng: [rng.choice(LETTERS), "?"], answer="?", reward=lambda words: words[2:3] == ["b"]
    )
    run = untaught.train(untaught.demo(world, steps=30, rate=0.003, **SMALL))
    assert run.history[0]["reward"] < 0.5 < 0.9 < run.metrics()["reward"]
    assert "answer_accuracy" not in run.metrics()


def test_a_run_starts_from_anothers_weights_by_spelling_and_its_file_holds_them():
    old = Run(untaught.demo(REVERSE, **SMALL)).train(5)
    renumbered = World(reverse, answer="=", words=["z", "=", *LETTERS[::-1]], longest=7)
    other = untaught.demo(renumbered, steps=7, **SMALL)
    new = Run(other, start=old, seed=2)
    np.testing.assert_allclose(
        new.model("a b =")[0, -1, new.model.to_single_token("c")],
        old.model("a b =")[0, -1, old.model.to_single_token("c")],
        rtol=1e-5,
    )
    met = {old.world.spell(row[:5]) for step in range(5) for row in old.experiment.batch(step, {})[0]}
    assert not met & {new.world.spell(row[:5]) for row in new.experiment.tested(1000)}

    opened = Run.from_bytes(new.train(7).to_bytes(), other)
    for step in (0, 3):
        assert np.array_equal(opened.at(step).model.W_E, new.at(step).model.W_E)
    assert fingerprint(opened.train(3)) == fingerprint(new.train(3))
    with pytest.raises(UntaughtError, match="another’s weights"):
        write_link(new)
    with pytest.raises(UntaughtError, match="same shape"):
        Run(untaught.demo(REVERSE), start=old)


def test_redoing_the_last_stage_keeps_the_first_and_gives_the_same_bits():
    run = Run(STAGED).train(4)
    run.edit("W_E", "scale", 0.9)
    redone = run.train().redo(cost=0.5)
    afresh = Run(STAGED, cost=0.5).train(4)
    afresh.edit("W_E", "scale", 0.9)
    assert redone.step == 20
    assert fingerprint(redone.train()) == fingerprint(afresh.train())
    assert redone.gradient_norms[20:] != run.gradient_norms[20:]
    assert run.redo(seed=2).step == 0


def test_rewinding_links_and_files_work_across_stages():
    run = Run(STAGED, cost=0.5).train(27)
    link = open_link(STAGED, write_link(run))
    assert fingerprint(link.run.train(link.step)) == fingerprint(run)
    opened = Run.from_bytes(run.to_bytes(), STAGED)
    for step in (13, 20, 23):
        assert np.array_equal(opened.at(step).model.W_E, Run(STAGED, cost=0.5).train(step).model.W_E)
    assert (run.at(20).world.answer, run.at(21).world.answer) == ("=", "?")
    assert fingerprint(opened.train()) == fingerprint(run.train())


@pytest.mark.parametrize("step", [0, 20, 30])
def test_every_general_figure_works_in_every_stage(step):
    moment = Run(STAGED).train().at(step)
    general = (
        "machine",
        "step",
        "embeddings",
        "walk",
        "heads",
        "maps",
        "lens",
        "stream",
        "ablation",
        "sheet",
        "ask",
    )
    for name in (*general, "circuit", "examples", "inventions", "loss", "skills", "gradient", "curves"):
        assert finish(as_work(find_figure(name).view(moment))), name


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: World(reverse, answer="?"), "has no “\\?”"),
        (lambda: World(first, answer="?", reward=lambda words: None), "must give a number"),
        (lambda: [Stage("wider", REVERSE, width=32)], "cannot set “width”"),
        (lambda: [REVERSE], "list of Stage"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(UntaughtError, match=message):
        Run(untaught.demo(make(), **SMALL))
