"""One guess, followed through a model: what the machine draws. Other kinds of model register their own."""

from functools import singledispatch
from typing import NamedTuple, TypedDict

import numpy as np

from untaught.basics import Array, Matrix, UntaughtError, Vector
from untaught.figures.kit.pointing import contenders, words_of
from untaught.nn import ops
from untaught.nn.hooks import Cache, HookTap
from untaught.nn.model import Model
from untaught.nn.transformer import Transformer
from untaught.probes.parts import block_name, head_name
from untaught.specimen import Specimen
from untaught.vectors import lengths
from untaught.worlds.prompt import Prompt

CANDIDATES, STRIPS = 6, 20


class Head(TypedDict):
    name: str
    attention: Vector  # on each token
    flow: Vector  # attention times the size of what would be written from there
    size: float  # of what it writes
    blame: float  # the size of the gradient at its output


class Block(TypedDict):
    name: str
    neurons: Vector
    size: float
    blame: float


class StreamPoint(TypedDict):
    stream: Vector
    probs: Vector | None  # of the candidates, if the model stopped here
    top: str
    top_p: float
    blame: Vector


class Layer(TypedDict):
    heads: list[Head]
    block: Block | None


class Anatomy(TypedDict):
    words: list[str]  # those that have been read
    embeddings: Matrix  # of the last few
    layers: list[Layer]
    stages: list[StreamPoint]  # the last token's, at the start and after each write
    adds: bool  # false if attention replaces the vector instead of adding to it
    candidates: list[str]
    reasons: list[str | None]  # why each is shown, if not for being likely
    probs: Vector
    answer: str | None


class Row(TypedDict):
    label: str
    values: Vector
    note: str


class Worked(TypedDict):
    """Every number in softmax(QKᵀ/√d)V, for one head."""

    words: list[str]
    query: Vector
    keys: Matrix
    products: Vector
    scores: Vector
    shares: Vector
    values: Matrix
    mix: Vector


class Dissection(NamedTuple):
    """The same in full, before the vocabulary is cut down to a few candidates."""

    embeddings: Array
    layers: list[Layer]
    streams: list[Array]
    guesses: list[Array | None]
    blames: list[Array]
    adds: bool
    heads: dict[str, tuple[Array, ...]]  # query, keys, shares, values and mix
    sums: dict[str, list[Row]]  # the arithmetic of the other parts


def short(values: Array) -> Array:
    return np.round(values.astype(float), 3)


def row(label: str, values: Array, note: str = "") -> Row:
    return Row(label=label, values=short(values), note=note)


def blamed(model: Model, tokens: Array, logits: Array, cache: Cache, answer: int | None) -> Cache:
    """The gradient of the surprise at the last guess alone, at each named activation."""
    gradients = Cache()
    if answer is not None:
        targets = np.full(logits.shape[:-1], ops.UNSCORED)
        targets.flat[-1] = answer
        model.backward(ops.cross_entropy(logits, targets)[1], tokens[None], cache, HookTap((), gradients))
    return gradients


@singledispatch
def dissect(model: Model, tokens: Array, answer: int | None) -> Dissection:
    """With an `answer`, the backward pass is followed too."""
    raise UntaughtError("This model cannot be drawn.")


@dissect.register
def _(model: Transformer, tokens: Array, answer: int | None) -> Dissection:
    logits, cache = model.trace(tokens)
    gradients = blamed(model, tokens, logits, cache, answer)

    def here(name: str) -> Array:
        return cache[name][0, -1]

    def blame(name: str) -> Array:
        return gradients[name][0, -1] if gradients else np.zeros_like(here(name))

    layers, points, heads = [], ["blocks.0.hook_resid_pre"], dict[str, tuple[Array, ...]]()
    sums = {
        "embedding": [
            row("the token’s embedding", here("hook_embed")),
            row("+ its position", here("hook_pos_embed")),
            row("= the stream begins", here(points[0])),
        ]
    }
    for layer, w in enumerate(model.blocks):
        at, own = f"blocks.{layer}", []
        keys, values = cache[f"{at}.attn.hook_k"][0], cache[f"{at}.attn.hook_v"][0]
        offered, z = lengths(ops.each_head(values, w.attn.W_O)), here(f"{at}.attn.hook_z")
        for head, shares in enumerate(cache[f"{at}.attn.hook_pattern"][0, :, -1]):
            name, size = head_name((layer, head)), float(lengths(z[head] @ w.attn.W_O[head]))
            fault = float(lengths(blame(f"{at}.attn.hook_z")[head]))
            own.append(
                Head(
                    name=name, attention=shares, flow=short(shares * offered[:, head]), size=size, blame=fault
                )
            )
            heads[name] = here(f"{at}.attn.hook_q")[head], keys[:, head], shares, values[:, head], z[head]
        block = None
        if not model.cfg.attn_only:
            name, fired, written = block_name(layer), here(f"{at}.mlp.hook_post"), here(f"{at}.hook_mlp_out")
            fault = float(lengths(blame(f"{at}.mlp.hook_pre")))
            block = Block(name=name, neurons=short(fired), size=float(lengths(written)), blame=fault)
            points.append(f"{at}.hook_resid_mid")
            sums[name] = [
                row("it reads the stream", here(f"{at}.ln2.hook_normalized")),
                row("each neuron scores it", here(f"{at}.mlp.hook_pre")),
                row("those below zero stay silent", fired, f"{(fired > 0).sum()} fire"),
                row("the rest write, together", written),
            ]
        points.append(f"{at}.hook_resid_post")
        layers.append(Layer(heads=own, block=block))
    streams = [here(point) for point in points]
    sums["read-out"] = [row("the final stream", here("ln_final.hook_normalized"))]
    guesses = list(ops.softmax(model.read_out(np.stack(streams))))
    blames = [blame(point) for point in points]
    return Dissection(cache["hook_embed"][0], layers, streams, guesses, blames, True, heads, sums)


def final_probs(parts: Dissection) -> Array:
    probs = parts.guesses[-1]
    assert probs is not None
    return probs


def candidates_for(specimen: Specimen, prompt: Prompt, parts: Dissection) -> list[int]:
    """In the vocabulary's order, so that the bars do not swap places as the model learns."""
    return sorted(contenders(specimen, prompt, final_probs(parts), CANDIDATES))


def anatomy(specimen: Specimen, prompt: Prompt, parts: Dissection, candidates: list[int]) -> Anatomy:
    stages = [
        StreamPoint(
            stream=short(stream),
            probs=None if probs is None else probs[candidates],
            top="" if probs is None else words_of(specimen, [int(probs.argmax())])[0],
            top_p=0 if probs is None else float(probs.max()),
            blame=short(
                blame / (np.abs(parts.blames).max() or 1)
                if parts.adds
                else blame / (np.abs(blame).max() or 1)
            ),
        )
        for stream, probs, blame in zip(parts.streams, parts.guesses, parts.blames, strict=True)
    ]
    return Anatomy(
        words=words_of(specimen, prompt.read),
        embeddings=np.round(parts.embeddings[-STRIPS:].astype(float), 2),
        layers=parts.layers,
        stages=stages,
        adds=parts.adds,
        candidates=words_of(specimen, candidates),
        reasons=[specimen.watched(prompt).get(token) for token in candidates],
        probs=final_probs(parts)[candidates],
        answer=None if prompt.answer is None else words_of(specimen, [prompt.answer])[0],
    )


def worked(words: list[str], parts: Dissection, head: str) -> Worked:
    query, keys, shares, values, mix = parts.heads[head]
    products = keys @ query
    return Worked(
        words=words,
        query=query,
        keys=short(keys),
        products=products,
        scores=products / np.sqrt(len(query)),
        shares=shares,
        values=short(values),
        mix=short(mix),
    )
