"""The weight sheet: a page of one matrix, the heads within it, and the guess that it feeds."""

import numpy as np

from untaught.basics import Array, Json
from untaught.browser.views.pointing import experiment_of, likeliest, place, prompt
from untaught.nn import ops
from untaught.nn.model import heads_are_columns, to_matrix, with_weights
from untaught.nn.transformer import Transformer
from untaught.probes.ablation import all_heads, guesses_without_each_head, head_name
from untaught.training.language import CallingExperiment
from untaught.training.run import Run

PAGE = 64
SHOWN_COPY = 8  # the first `<SEP>` that follows a freely chosen name


def _head_block(name: str, shape: tuple[int, ...], head: int) -> Json:
    if heads_are_columns(name):
        return {"weight": name, "rows": (0, shape[1]), "columns": (head * shape[2], (head + 1) * shape[2])}
    return {"weight": name, "rows": (head * shape[1], (head + 1) * shape[1]), "columns": (0, shape[2])}


def _unedited(run: Run) -> Transformer:
    return with_weights(experiment_of(run).model, run.unedited_weights)


def _effect(run: Run, tokens: Array, probs: Array) -> str:
    before = ops.softmax(_unedited(run)(tokens)[0, -1])
    top = before.argmax()
    return f"Your edits took “{run.world.vocabulary.words[top]}” from {before[top]:.1%} to {probs[top]:.1%}."


def _copy_heads(run: Run) -> Json:
    """The head whose zeroing most disturbs one copy, and the one that least disturbs the whole round."""
    # Before any edits, or else a head that has just been zeroed would look inert.
    model, tokens = _unedited(run), experiment_of(run).example[:-1]
    intact, without = ops.softmax(model(tokens)[0]), guesses_without_each_head(model, tokens)
    copying = without[:, SHOWN_COPY, tokens[SHOWN_COPY - 1]]
    disturbance = np.abs(without - intact).sum(axis=(1, 2))
    found: Json = {"position": SHOWN_COPY}
    for role, index in (("copy", copying.argmin()), ("inert", disturbance.argmin())):
        layer, head = all_heads(model)[index]
        weight = f"blocks.{layer}.attn.W_O"
        found[role] = {
            "name": head_name((layer, head)),
            **_head_block(weight, model.weights[weight].shape, head),
        }
    return found


def sheet(
    run: Run, weight: str = "", top: int = 0, left: int = 0, text: str = "", position: int | None = None
) -> Json:
    weights = run.model.weights
    name = weight if weight in weights else "blocks.0.attn.W_O"
    matrix, shape = to_matrix(name, weights[name]), weights[name].shape
    top, left = (start if start < size else 0 for start, size in zip((top, left), matrix.shape, strict=True))
    tokens, page = prompt(run, text, position), matrix[top : top + PAGE, left : left + PAGE]
    probs = ops.softmax(run.model(tokens)[0, -1])
    has_copy = isinstance(run.experiment, CallingExperiment) and run.world.calls > 2
    return {
        **place(run, text, tokens),
        "weights": list(weights),
        "weight": name,
        "shape": matrix.shape,
        "top": top,
        "left": left,
        "page": PAGE,
        "values": page.astype(float).round(4),
        "heads": [_head_block(name, shape, head) for head in range(shape[0])] if len(shape) == 3 else [],
        "guesses": likeliest(run, probs, 6),
        "effect": _effect(run, tokens, probs) if run.undoable else "",
        "suggested": _copy_heads(run) if has_copy else None,
    }
