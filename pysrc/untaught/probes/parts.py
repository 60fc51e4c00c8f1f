"""Naming the parts of a Transformer."""

from itertools import product
from typing import TypeAlias

from untaught.nn.transformer import Transformer

Part: TypeAlias = tuple[int, int]  # a layer, and a head or neuron in it


def all_heads(model: Transformer) -> list[Part]:
    return list(product(range(model.cfg.n_layers), range(model.cfg.n_heads)))


def head_name(head: Part) -> str:
    return f"L{head[0]}H{head[1]}"


def block_name(layer: int) -> str:
    return f"feed-forward {layer}"
