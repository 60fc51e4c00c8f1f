"""A run knows which world it came from, and a skill is scored on what it has not trained on."""

import io
import json
import random
import tracemalloc

import numpy as np
import pytest

import untaught
from unit.helpers import fingerprint, tiny_run
from untaught import Run, Setting, UntaughtError, World
from untaught.articles.workshop.presets import PRESETS
from untaught.figures import skills
from untaught.training.link import open_link, write_link

SMALL = {"steps": 20, "width": 16, "heads": 2}


def letters_world(turn):
    def sample(rng):
        letters = list(rng.choice(list("abc"), 3))
        return [*letters, "|", *turn(letters)]

    return World(sample, skills={"second": lambda words: range(4, 7)})


COPY, REVERSE = letters_world(list), letters_world(reversed)


def as_format_2(content):
    with np.load(io.BytesIO(content)) as stored:
        members = {name: array for name, array in stored.items() if name != "examples"}
    header = {
        k: v for k, v in json.loads(members["header"].tobytes()).items() if k not in ("world", "recipe")
    }
    members["header"] = np.frombuffer(json.dumps(header | {"version": 2}).encode(), np.uint8)
    np.savez(file := io.BytesIO(), **members)
    return file.getvalue()


@pytest.mark.parametrize("stored", [bytes, as_format_2])
def test_a_file_opens_only_in_its_own_world(stored):
    run = Run(untaught.demo(REVERSE, **SMALL)).train(5)
    content = stored(run.to_bytes())
    assert fingerprint(Run.from_bytes(content, untaught.demo(REVERSE, **SMALL))) == fingerprint(run)
    with pytest.raises(UntaughtError, match="another world"):
        Run.from_bytes(content, untaught.demo(COPY, **SMALL))


def test_a_notebooks_file_opens_in_an_article_with_its_world():
    run = Run(untaught.demo(REVERSE, layers=1, **SMALL)).train(5)
    article = untaught.demo(REVERSE, [Setting("layers", "Layers", 2, 1, 3)], steps=300)
    opened = Run.from_bytes(run.to_bytes(), type(article)(**vars(article) | {"name": "mirror"}))
    assert (opened.demo, opened.settings["layers"]) == ("mirror", 1)
    assert opened.train(3).history == run.train(3).history
    with pytest.raises(UntaughtError, match="Save the run file"):
        write_link(opened)


@pytest.mark.parametrize(
    "edited", [(COPY, SMALL), (REVERSE, SMALL | {"rate": 0.002})], ids=["world", "recipe"]
)
def test_a_link_is_not_replayed_after_its_demo_has_changed(edited):
    before, after = untaught.demo(REVERSE, **SMALL), untaught.demo(edited[0], **edited[1])
    link = write_link(Run(before, seed=3).train(5))
    assert (open_link(before, link).problems, open_link(before, link).step) == ([], 5)
    refused = open_link(after, link)
    assert ("another world" in refused.problems[0], refused.step, refused.run.settings["seed"]) == (
        True,
        0,
        3,
    )
    assert open_link(before, link.replace("seed=3", "seed=4")).problems == []


def test_a_sampler_that_ignores_its_rng_is_caught():
    with pytest.raises(UntaughtError, match="Take all randomness from rng"):
        Run(untaught.demo(World(lambda rng: random.choices("abc", k=4))))


def trained_on(run):
    batches = (run.experiment.batch(step, run.settings_at(step))[0] for step in range(run.step))
    return {" ".join(map(str, row)) + " " for batch in batches for row in batch.tolist()}


def agreement_with_a_moved_slider():
    run = Run("agreement", trap=0.9).train(100)
    run.change(trap=0.2)
    return run.train(100)


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize(
    "make",
    [
        agreement_with_a_moved_slider,
        lambda: Run("grammar", layers=1, heads=1).train(40),
        lambda: tiny_run("teams", steps=100).train(),
    ],
    ids=["agreement", "grammar", "game"],
)
def test_no_test_example_has_been_trained_on(make, reopened):
    run = Run.from_bytes(make().to_bytes()) if reopened else make()
    experiment, seen = run.now().experiment, trained_on(run)
    if run.demo == "agreement":
        tests = np.concatenate([experiment.test_set(trap).tokens for trap in (0, 1)]).tolist()
    else:
        tests = [run.world.unpadded(row)[:-1].tolist() for row in experiment.tested(200)]
        assert not np.array_equal(experiment.tested(200), run.at(0).experiment.tested(200))
    beginnings = tuple(" ".join(map(str, test)) + " " for test in tests)
    assert len(tests) >= 100
    assert not any(example.startswith(beginnings) for example in seen)


def facts(count):
    answers = np.random.default_rng(1).integers(10, size=count)

    def sample(rng):
        fact = rng.integers(count)
        return [f"a{fact // 30}", f"b{fact % 30}", f"c{answers[fact]}"]

    return untaught.demo(World(sample, skills={"fact": lambda words: [2]}), steps=120, layers=1, rate=0.004)


def test_facts_learned_by_heart_are_called_recall_or_earn_nothing():
    few, many = untaught.train(facts(20)), untaught.train(facts(900))
    assert (few.metrics()["recall"], few.metrics()["fact_accuracy"] > 0.9) == (1, True)
    assert "recall" in skills.view(few.now())["verdict"]
    assert (many.metrics()["recall"], many.metrics()["fact_accuracy"] < 0.25) == (0, True)
    assert not skills.view(many.now())["verdict"]


def test_final_scoring_needs_little_more_memory_than_a_few_examples_guesses():
    nouns = " | ".join(f"'n{index}'" for index in range(2_000))
    run = Run("workshop", data=f"S -> N N N N N N\nN -> {nouns}", layers=1, width=16)
    tracemalloc.start()
    for _ in zip(range(30), run.experiment.measuring(thorough=True), strict=False):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000 * 7 * 2_000 * 4 / 3


@pytest.mark.parametrize("preset", PRESETS)
def test_a_link_holds_the_examples_as_read_and_needs_no_reader(preset, monkeypatch):
    run = tiny_run(preset).train(2)
    link, content = write_link(run), run.to_bytes()
    monkeypatch.setattr("untaught.worlds.reading.read", None)
    for opened in (open_link(run.definition, link).run.train(2), Run.from_bytes(content)):
        assert (fingerprint(opened), opened.data) == (fingerprint(run), run.data)


@pytest.mark.parametrize("seed", range(12))
def test_no_link_ends_in_punctuation(seed):
    run = tiny_run("names", seed=seed) if seed % 2 else Run("workshop", data="a b\n" * seed + "c\nd\ne\nf\ng")
    link = write_link(run)
    assert link[-1].isalnum()
    assert open_link(run.definition, link).run.given == run.given
