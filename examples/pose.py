"""Trains a small model to read a rotation from three landmarks. The loss is the error's angle.

That angle is the arc cosine of a dot product of unit quaternions. As the model improves, rounding
takes the product to 1 or just past it, where torch.acos has no finite gradient.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import normalize

import foothill.torch

LANDMARKS = torch.eye(3)
STEPS = 200


def rotate(points: Tensor, quaternions: Tensor) -> Tensor:
    """Every point by every unit quaternion."""
    w, axis = quaternions[:, None, :1], quaternions[:, None, 1:]
    twice = 2 * foothill.torch.cross(axis, points)
    return points + w * twice + foothill.torch.cross(axis, twice)


def train(acos: Callable[[Tensor], Tensor]) -> str:
    torch.manual_seed(0)
    poses = normalize(torch.tensor([1.0, 0, 0, 0]) + 0.2 * torch.randn(256, 4))
    seen = rotate(LANDMARKS, poses).flatten(1)
    model = torch.nn.Sequential(torch.nn.Linear(9, 32), torch.nn.Tanh(), torch.nn.Linear(32, 4))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.02)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for step in range(STEPS):
        cosine = (normalize(model(seen)) * poses).sum(1).abs()
        error = 2 * acos(cosine).mean()
        if error.isnan():
            return f"NaN at step {step}"
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
    return f"mean error of {error.rad2deg():.2f} degrees after {STEPS} steps"


if __name__ == "__main__":
    print("torch.acos:", train(torch.acos))
    print("saturated acos:", train(partial(foothill.torch.acos, saturate=True)))
