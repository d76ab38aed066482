"""Compares a Thinc model's backward pass with finite differences."""

import numpy as np
import pytest


def assert_parameter_gradients(model, inputs, compute_loss, step=1e-3):
    """`compute_loss(outputs)` returns the loss, and the argument of the backward pass."""
    rng = np.random.default_rng(0)
    parameters = [(node, name) for node in model.walk() for name in node.param_names]
    for node, name in parameters:
        node.set_param(name, rng.normal(0, 0.3, node.get_param(name).shape).astype("f"))
    outputs, backprop = model.begin_update(inputs)
    backprop(compute_loss(outputs)[1])
    for node, name in parameters:
        value, gradient = node.get_param(name), node.get_grad(name)
        direction = gradient / np.linalg.norm(gradient)
        losses = []
        for sign in (1, -1, 0):
            node.set_param(name, value + sign * step * direction)
            losses.append(float(compute_loss(model.begin_update(inputs)[0])[0]))
        slope = (losses[0] - losses[1]) / (2 * step)
        assert slope == pytest.approx(np.linalg.norm(gradient), rel=0.05), (node.name, name, slope)
