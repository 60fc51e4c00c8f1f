"""Transformers wired by hand to play a small calling game, so that each probe has a known answer."""

import math

import numpy as np

from untaught import CallingGame
from untaught.nn.transformer import Transformer, TransformerConfig

PLAYERS, CALLS = 4, 8
# Calls are drawn evenly, so that position says nothing about who is calling.
GAME = CallingGame(list("abcd"), CALLS, np.ones((PLAYERS, PLAYERS)), allowed=1 - np.eye(PLAYERS))
SUPPRESSION, CERTAINTY = 4, 20  # in logits
RULE_HEAD, COPY_HEAD = (0, 0), (0, 1)
RULE_NEURONS = [(1, 100 + seat) for seat in range(PLAYERS)]

# The stream: a slot for each token, each position and each remembered caller, then three for the norms.
WIDTH, CONTEXT, TOKENS = 48, 4 * CALLS, len(GAME.vocabulary)
NAMES = np.arange(PLAYERS)
POSITIONS = TOKENS + np.arange(CONTEXT)
CALLER = TOKENS + CONTEXT + NAMES
COUNTERWEIGHT, BALLAST, HEAVY = -3, [-2, -1], 3_000
VERBS, SEPARATORS = np.arange(2, CONTEXT, 4), np.arange(4, CONTEXT, 4)


def _blank(layers):
    """Zero weights but for one-hot tokens and positions, and one neuron a position for the forced tokens."""
    config = TransformerConfig(TOKENS, CONTEXT, layers, n_heads=2, d_model=WIDTH, embed_gain=1)
    model = Transformer(config, np.random.default_rng(0))
    for weight in model.weights.values():
        weight[...] = 0
    model.W_E[...] = np.eye(TOKENS, WIDTH)
    model.W_pos = np.eye(CONTEXT, WIDTH, TOKENS, np.float32)
    for position, token in enumerate(GAME.sample(np.random.default_rng(0), 1)[0, 1:]):
        if position not in SEPARATORS:
            model.weights["blocks.0.mlp.W_in"][POSITIONS[position], position] = 1
            model.weights["blocks.0.mlp.W_out"][position, NAMES if position in VERBS[1:] else token] = (
                CERTAINTY
            )
    return model


def _look_back(model, head, queries, slots, strength):
    """At the queries, the head writes the name just before into the slots. Elsewhere it rests on <BOS>."""
    q, k, v, o = (model.weights[f"blocks.{head[0]}.attn.W_{name}"][head[1]] for name in "QKVO")
    q[np.delete(POSITIONS, queries), 0] = 200
    k[POSITIONS[0], 0] = 1
    for channel, query in enumerate(queries, 1):
        q[POSITIONS[query], channel], k[POSITIONS[query - 1], channel] = 200, 1
    v[NAMES, NAMES] = 1
    o[NAMES, slots] = strength


def _neutralise_norms(model):
    """With every write summing to zero and a huge constant fixing the spread, a norm changes nothing."""
    writes = [weight for name, weight in model.weights.items() if name.endswith(("W_E", "W_O", "W_out"))]
    for write in (*writes, model.W_pos):
        write[..., COUNTERWEIGHT] = -write.sum(axis=-1)
    model.W_pos[:, BALLAST] = HEAVY, -HEAVY
    for name, weight in model.weights.items():
        if name.endswith(".w"):
            weight[:COUNTERWEIGHT] = HEAVY * math.sqrt(2 / WIDTH)
    return model


def separate_circuit():
    """One head fetches the caller and four neurons suppress it. Another head copies. The rest are idle."""
    model = _blank(layers=2)
    _look_back(model, RULE_HEAD, VERBS, CALLER, 1)
    _look_back(model, COPY_HEAD, SEPARATORS, NAMES, CERTAINTY)
    for seat, (layer, neuron) in enumerate(RULE_NEURONS):
        model.weights[f"blocks.{layer}.mlp.W_in"][CALLER[seat], neuron] = 1
        model.weights[f"blocks.{layer}.mlp.W_out"][neuron, seat] = -SUPPRESSION
    return _neutralise_norms(model)


def entangled_circuit():
    """One head suppresses the last name. After <SEP>, neurons turn that very write into the copy."""
    model = _blank(layers=1)
    _look_back(model, RULE_HEAD, np.r_[VERBS, SEPARATORS], NAMES, -SUPPRESSION)
    w, neurons = model.weights, 100 + NAMES
    w["blocks.0.mlp.W_in"][NAMES, neurons] = -1 / SUPPRESSION
    w["blocks.0.mlp.W_in"][GAME.vocabulary["<SEP>"], neurons] = 1
    w["blocks.0.mlp.b_in"][neurons] = -1
    w["blocks.0.mlp.W_out"][neurons, NAMES] = CERTAINTY
    return _neutralise_norms(model)
