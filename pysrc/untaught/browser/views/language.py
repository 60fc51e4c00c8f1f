"""Figures for the Transformer, whatever world it was trained on."""

import numpy as np

from untaught.basics import Json
from untaught.browser.views.pointing import experiment_of, likeliest, place, prompt, sequence
from untaught.nn import ops
from untaught.probes.ablation import all_heads, head_name
from untaught.probes.attention import patterns
from untaught.probes.lens import final_cosines, logit_lens, residual_stages, unit
from untaught.probes.rankings import compare_rankings, removal_effects
from untaught.probes.subspace import orthonormal
from untaught.training.language import CallingExperiment
from untaught.training.run import Run


def walk(run: Run, text: str = "", position: int | None = None) -> Json:
    log_probs = ops.log_softmax(run.model(sequence(run, text))[0])
    probs, is_game = np.exp(log_probs), isinstance(run.experiment, CallingExperiment)
    return {
        **place(run, text, prompt(run, text, position)),
        "guesses": run.world.vocabulary.decode(probs.argmax(axis=1)),
        "probs": probs.max(axis=1),
        "entropies": -(probs * log_probs).sum(axis=1),
        "most": np.log(probs.shape[1]),
        "choice": run.world.choice_entropy.mean() if is_game else None,
    }


def heads(run: Run, text: str = "", position: int | None = None) -> Json:
    tokens, model = prompt(run, text, position), experiment_of(run).model
    attention = patterns(model, tokens)[0, :, :, -1]
    return {
        **place(run, text, tokens),
        "heads": [{"name": head_name(h), "weights": attention[h]} for h in all_heads(model)],
    }


def lens(run: Run, text: str = "", position: int | None = None) -> Json:
    tokens = prompt(run, text, position)
    stages = logit_lens(experiment_of(run).model, tokens)
    probs = ops.softmax(np.stack(list(stages.values())))
    # A game's whole vocabulary fits; for text, keep the words that lead at the end.
    shown = np.arange(probs.shape[1]) if probs.shape[1] <= 16 else np.argsort(-probs[-1], kind="stable")[:12]
    return {
        **place(run, text, tokens),
        "stages": list(stages),
        "tokens": run.world.vocabulary.decode(shown),
        "probs": probs[:, shown].T,
        "guesses": likeliest(run, probs[-1], 12),
    }


def residual_walk(run: Run, position: int = 2) -> Json:
    """The writes at one position: the answer's logit after each, and their path among the embeddings."""
    experiment, tokens = experiment_of(run), prompt(run, "", position)
    model, answer = experiment.model, experiment.example[len(tokens)]
    stages, logits = residual_stages(model, tokens), np.stack(list(logit_lens(model, tokens).values()))
    w = model.weights
    points = unit(ops.layer_norm(np.stack(list(stages.values())), w["ln_final.w"], w["ln_final.b"]))
    embeddings = unit(model.W_E)
    # The plane through the answer's embedding and the stream's starting point.
    across = embeddings[answer]
    plane = np.concatenate([across[None], orthonormal((points[0] - (points[0] @ across) * across)[None])]).T
    return {
        **place(run, "", tokens),
        "answer": answer,
        "tokens": run.world.vocabulary.words,
        "stages": list(stages),
        "logits": logits[:, answer],
        "path": points @ plane,
        "embeddings": embeddings @ plane,
        "probs": ops.softmax(logits[-1]),
        "cosines": final_cosines(model, tokens),
    }


def ablation(run: Run) -> Json:
    experiment = experiment_of(run)
    if isinstance(experiment, CallingExperiment):
        found = compare_rankings(experiment)
        allowed = experiment.world.allowed
        if np.array_equal(allowed, 1 - np.eye(len(allowed))):
            return found | {"verdict": _rankings_verdict(found)}
        rows = found["heads"]
    else:
        rows = removal_effects(experiment)[1]
    # Under any other rule the caller's own name is no measure of it, so go by the loss.
    worst = max(rows, key=lambda row: row["val_loss"])
    change = f"without it the loss changes by {worst['val_loss']:+.3f} nats"
    verdict = f"In this run {worst['head']} is missed most: {change}."
    return {"heads": rows, "verdict": verdict if run.step else "This model is untrained, so these are noise."}


def _rankings_verdict(found: Json) -> str:
    looks, needed, before = found["looks"], found["needed"], found["intact"]["caller_probability"]
    if found["intact"]["copy_accuracy"] < 0.9:
        return "This model does not play the game well enough for the two rankings to mean much."
    most = f"{looks['head']} looks most at the caller ({looks['attention']:.0%})"
    effect = f"Without it, p(caller) goes from {before:.3f} to {before + needed['caller_probability']:.3f}."
    if found["agree"]:
        return f"In this run the rankings agree at the top: {most} and is missed most. {effect}"
    missed = f"{needed['head']} ({needed['attention']:.0%}) is missed most"
    return f"In this run the rankings disagree: {most}, but {missed}. {effect}"
