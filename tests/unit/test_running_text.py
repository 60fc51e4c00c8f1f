import json

import numpy as np
import pytest

from unit.helpers import TINY
from untaught import Run, UntaughtError
from untaught.articles.workshop.figures import paragraph
from untaught.basics import finish
from untaught.figures import as_work, find_figure
from untaught.training.link import open_link, write_link
from untaught.worlds.running import COPY


def play(speeches=260):
    rng, words = (
        np.random.default_rng(0),
        ["the", "Otter", "swims", "by", "a", "mill", "héron", "👩‍🚀", "waits"],
    )
    lines = (" ".join(rng.choice(words, 5)) for _ in range(2 * speeches))
    return "".join(
        f"{rng.choice(['OTTER', 'VOLE'])}:\n{one},\n{two}.\n\n" for one, two in zip(lines, lines, strict=True)
    )


@pytest.fixture(scope="module")
def run():
    return Run("workshop", data=play(), **TINY).train(6)


def test_a_play_is_one_stream_with_its_case_and_line_breaks(run):
    assert run.experiment.reading.kind == "text"
    assert run.world.spell(run.world.tokens.tolist()) == play()
    assert "👩‍🚀" in run.world.vocabulary.ids
    assert run.model.to_string(run.model.to_tokens("VOLE:\nthe 👩‍🚀")) == ["VOLE:\nthe 👩‍🚀"]
    assert Run("workshop", data=play().replace("\n", "\r\n"), **TINY).given.examples == run.given.examples


def test_a_long_list_is_not_a_book_even_with_blank_rows():
    lines = [f"The otter swims {n} miles." for n in range(600)]
    for text in (
        "\n".join(lines),
        "\n\n".join(lines),
        "\n".join(line + "\n" * (n % 7 == 0) for n, line in enumerate(lines)),
    ):
        assert Run("workshop", data=text, **TINY).experiment.reading.kind == "sentences"


def test_the_last_tenth_is_never_trained_on():
    run = Run("workshop", data="ab cd\n" * 900 + "XYZ" * 200, kind="text", **TINY)
    trained = {
        token for step in range(40) for part in run.experiment.batch(step, {}) for token in part.ravel()
    }
    assert set(run.world.spell(trained)) == set("ab cd\n")
    assert set(run.world.spell(run.experiment.draws.ravel())) == set("XYZ")


def test_it_writes_what_a_plain_pass_would_and_rewinds(run):
    prompt = "OTTER:\nthe "
    text = run.generate(prompt, temperature=0)
    tokens = run.model.to_tokens(text)[0, :60]
    assert len(run.model.to_tokens(text)[0]) > 200
    assert (run.model(tokens)[0, len(prompt) - 1 : -1, 3:].argmax(axis=1) + 3).tolist() == tokens[
        len(prompt) :
    ].tolist()
    assert finish(paragraph.view(run.at(2), prompt)) == finish(
        paragraph.view(Run("workshop", data=play(), **TINY).train(2).now(), prompt)
    )
    with pytest.raises(UntaughtError, match="never has “Q”"):
        run.generate("Q")


def test_exactly_the_long_copied_stretches_are_marked(run):
    world, rng = run.world, np.random.default_rng(0)
    source = world.training.tobytes()
    for _ in range(20):
        cuts = [world.tokens[at : at + rng.integers(5, 40)] for at in rng.integers(len(world.tokens), size=6)]
        tokens, wanted = np.concatenate(cuts), set()
        for at in range(len(tokens) - COPY + 1):
            wanted |= set(range(at, at + COPY)) if tokens[at : at + COPY].tobytes() in source else set()
        assert set(np.flatnonzero(world.is_copied(tokens))) == wanted


def test_the_general_figures_links_and_files_work_on_it(run):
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
    for name in (*general, "circuit", "examples", "inventions", "loss", "gradient", "workshop/learned"):
        assert finish(as_work(find_figure(name).view(run.now()))), name
    opened = open_link(run.definition, write_link(run))
    assert np.array_equal(opened.run.train(opened.step).model.W_E, run.model.W_E)
    assert json.loads(Run.from_bytes(run.to_bytes()).given.examples)["text"] == play()


def test_straight_and_curly_quotes_read_alike():
    for written, typed in (("it’s “so”", "It's \"so”"), ("it's so", "it’s so")):
        run = Run("workshop", data=f"{written} and on and on. " * 600, kind="text", **TINY)
        assert run.world.spell(run.world.read(typed)).replace("”", "“") == written.replace("”", "“")
