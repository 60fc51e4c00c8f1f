"""The Transformer and both recipes against numbers stored by fixtures/make_pytorch_reference.py."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from untaught.nn.optim import Optimiser
from untaught.nn.transformer import Transformer, TransformerConfig
from untaught.training.recipes import ADAM, MUON

# float32 is what trains, and under Pyodide it is what reaches the kernels.
in_both_precisions = pytest.mark.parametrize(
    ("dtype", "tolerance"), [(np.float64, 1e-10), (np.float32, 1e-4)]
)


@pytest.fixture(scope="module")
def reference():
    with np.load(Path(__file__).parents[1] / "fixtures" / "pytorch_reference.npz") as stored:
        return dict(stored)


def unflatten(vector, like):
    names = sorted(like)
    pieces = np.split(vector, np.cumsum([like[name].size for name in names])[:-1])
    return {name: piece.reshape(like[name].shape) for name, piece in zip(names, pieces, strict=True)}


def model_from(reference, dtype):
    model = Transformer(TransformerConfig(11, 7, n_heads=2, d_model=8), np.random.default_rng(0))
    model.weights = unflatten(reference["weights"].astype(dtype), model.weights)
    return model


def difference(ours, theirs):
    return np.abs(ours - theirs).max() / np.abs(theirs).max()


@in_both_precisions
def test_logits(reference, dtype, tolerance):
    logits = model_from(reference, dtype)(reference["tokens"][0])
    assert logits.dtype == dtype
    assert difference(logits, reference["logits"]) < tolerance


@in_both_precisions
def test_loss_and_gradients(reference, dtype, tolerance):
    model = model_from(reference, dtype)
    loss, grads = model.gradients(reference["tokens"][0], reference["targets"][0])
    assert difference(loss, reference["loss"]) < tolerance
    for name, theirs in unflatten(reference["gradients"], model.weights).items():
        assert difference(grads[name], theirs) < tolerance, name


@in_both_precisions
@pytest.mark.parametrize(("recipe", "key"), [(ADAM, "after_adam"), (MUON, "after_muon")])
def test_ten_optimiser_steps(reference, recipe, key, dtype, tolerance):
    model, recipe = model_from(reference, dtype), replace(recipe, steps=10)
    optimiser = Optimiser(model.weights, recipe.rule_for)
    memory = {name: np.zeros((2, *weight.shape), dtype) for name, weight in model.weights.items()}
    for step, batch in enumerate(zip(reference["tokens"], reference["targets"], strict=True)):
        optimiser.step(model.weights, model.gradients(*batch)[1], memory, step, recipe.rate_scale(step))
    for name, theirs in unflatten(reference[key], model.weights).items():
        assert difference(model.weights[name], theirs) < tolerance, name
