"""Figures for the agreement model."""

import math
from typing import cast

import numpy as np

from untaught.basics import Array, Json
from untaught.nn import ops
from untaught.nn.model import Cache, with_weights
from untaught.probes import noun_influence
from untaught.training.demos.agreement import CLICK, AgreementExperiment
from untaught.training.experiment import stream
from untaught.training.run import Run
from untaught.worlds.agreement import ARE, GAP, IS, VOCABULARY, is_plural

FIRST_SENTENCE = "the key near the old cabinets"
FAINT_INFLUENCE = 0.2


def _read(run: Run, text: str, draw: int, moment: int | None) -> tuple[Array, Array, Cache]:
    """The sentence on show (typed, or drawn at random), run through the model as it is or as it was."""
    if draw and not text:
        tokens = run.world.sample(stream(run.settings["seed"], "display", draw), 1).tokens[0]
        tokens = tokens[: (tokens == GAP).argmax() + 1]
    else:
        tokens = run.world.read(text or FIRST_SENTENCE)
    past = run.state.past_weights
    model = run.model if moment is None else with_weights(run.model, past[min(moment, len(past) - 1)])
    logits, cache = model.run_with_cache(tokens)
    return tokens, ops.softmax(logits)[0], cache


def _verbs(probs: Array) -> Json:
    return {"is": probs[IS], "are": probs[ARE], "other": np.delete(probs, [IS, ARE]).sum()}


def _marked(guess: str, plural: Array, subject: int | None, near: int | None) -> str:
    if subject is None:
        return f"This has no subject, so no answer is right. The model says “{guess}”."
    if near is None:
        kind = "No near noun"
    else:
        kind = "An ordinary sentence" if plural[subject] == plural[near] else "A trap"
    mark = "right" if guess == ("are" if plural[subject] else "is") else "wrong"
    return f"{kind}. The model says “{guess}”, which is {mark}."


def sentence(run: Run, text: str = "", draw: int = 0, moment: int | None = None) -> Json:
    tokens, probs, cache = _read(run, text, draw, moment)
    subject, near = run.world.roles(tokens)
    guess, attention = VOCABULARY.words[probs.argmax()], cache["blocks.0.attn.hook_pattern"][0]
    return {
        "words": VOCABULARY.decode(tokens),
        "subject": subject,
        "near": near,
        "heads": attention,
        "mean": attention.mean(axis=0),
        "guess": guess,
        "verdict": _marked(guess, is_plural(tokens), subject, near),
        "probs": _verbs(probs),
    }


def worked(run: Run, text: str = "", draw: int = 0, moment: int | None = None) -> Json:
    """Every number in softmax(QKᵀ/√d)V, for the first head."""
    tokens, probs, cache = _read(run, text, draw, moment)
    attn = {name.removeprefix("blocks.0.attn.hook_"): values[0] for name, values in cache.items()}
    scores = attn["attn_scores"][0]
    return {
        "words": VOCABULARY.decode(tokens),
        "heads": len(attn["q"]),
        "query": attn["q"][0],
        "keys": attn["k"][:, 0],
        "products": scores * math.sqrt(run.model.cfg.d_head),
        "scores": scores,
        "shares": attn["pattern"][0],
        "values": attn["v"][:, 0],
        "mix": attn["z"][0],
        "probs": _verbs(probs),
    }


def fronted(run: Run) -> Json:
    experiment = cast(AgreementExperiment, run.experiment)
    accuracy = {
        f"{order} {kind}": experiment.score(experiment.test_set(trap, is_fronted))[0]
        for is_fronted, order in enumerate(("usual", "fronted"))
        for trap, kind in enumerate(("ordinary", "trap"))
    }
    if min(accuracy["usual ordinary"], accuracy["usual trap"]) < CLICK:
        verdict = "This model has not mastered the usual word order, so the fronted test says little."
    elif min(accuracy.values()) >= CLICK:
        verdict = "This model finds the subject in either word order."
    else:
        verdict = (
            f"This model handles the usual order but falls to {min(accuracy.values()):.0%} when the phrase "
            "is fronted: it does not find the subject wherever it stands."
        )
    return {"accuracy": accuracy, "verdict": verdict}


def influence(run: Run) -> Json:
    experiment = cast(AgreementExperiment, run.experiment)
    found = noun_influence(experiment.model, experiment.traps)
    if max(found["subject_influence"], found["near_influence"]) < FAINT_INFLUENCE:
        verdict = "Neither noun moves this model’s answer much, so the arcs have little to point at."
    else:
        verdict = (
            f"In {found['arcs_tell']:.0%} of trap sentences, this model’s heaviest arc lands on the noun "
            "that its answer depends on more."
        )
    return {**found, "verdict": verdict}
