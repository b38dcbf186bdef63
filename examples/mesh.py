"""Smooths a crumpled sheet by gradient descent on the angles between its triangles.

Foothill computes the normals, the dihedral angles, the loss and its gradient. PyTorch only holds
the tensors and keeps the record of the calls.
"""

from typing import Any

import torch
from torch import Tensor

import foothill

SIDE = 12
STEPS = 100


def sheet(side: int) -> tuple[Tensor, Tensor, Tensor]:
    """The vertices of a crumpled square, its triangles, and the pairs that share an edge."""
    vertices = [
        (x, y, 0.3 * ((7 * x + 3 * y * y) % 5 - 2)) for y in range(side) for x in range(side)
    ]
    triangles = []
    for corner in (y * side + x for y in range(side - 1) for x in range(side - 1)):
        opposite = corner + side + 1
        triangles += [(corner, corner + 1, opposite), (corner, opposite, corner + side)]
    at_edge: dict[frozenset[int], list[int]] = {}
    for number, triangle in enumerate(triangles):
        for vertex in triangle:
            at_edge.setdefault(frozenset(triangle) - {vertex}, []).append(number)
    pairs = [pair for pair in at_edge.values() if len(pair) == 2]
    return torch.tensor(vertices, dtype=torch.float64), torch.tensor(triangles), torch.tensor(pairs)


@foothill.fuse
def unit_normals(corners: Any) -> Any:
    """`corners` has shape [triangles, 3, 3]."""
    normals = foothill.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return normals / foothill.vector_norm(normals, axis=-1, keepdims=True)


@foothill.fuse
def dihedral_angles(normals: Any) -> Any:
    """`normals` has shape [edges, 2, 3]. Unlike acos, atan2 stays accurate near a flat edge."""
    a, b = normals[:, 0], normals[:, 1]
    sine = foothill.vector_norm(foothill.cross(a, b), axis=-1)
    return foothill.atan2(sine, foothill.sum(a * b, axis=-1))


@foothill.fuse
def bending(normals: Any) -> Any:
    return foothill.mean(dihedral_angles(normals) ** 2)


def loss(vertices: Tensor, triangles: Tensor, pairs: Tensor) -> Any:
    normals = unit_normals(foothill.take(vertices, triangles, 0))
    return bending(foothill.take(normals, pairs, 0))


def main() -> None:
    vertices, triangles, pairs = sheet(SIDE)
    for step in range(STEPS + 1):
        energy = loss(vertices.requires_grad_(), triangles, pairs)
        if step in (0, STEPS):
            print(f"step {step}: the mean square angle is {energy.item():.3f}")
        (gradient,) = torch.autograd.grad(energy, vertices)
        vertices = foothill.add(vertices.detach(), gradient, alpha=-2.0)


if __name__ == "__main__":
    main()
