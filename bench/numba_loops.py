"""The programs as loops for numba, in single precision. Each writes to its last argument."""

import numpy as np
from numba import prange
from numpy import float32

from .native import Array

COEFFICIENTS = (0.11, -0.23, 0.37, -0.41, 0.53, -0.67, 0.79, -0.83)


def polynomial(x: Array, out: Array) -> None:
    for i in prange(len(x)):
        total = float32(COEFFICIENTS[0])
        for k in range(1, len(COEFFICIENTS)):
            total = total * x[i] + float32(COEFFICIENTS[k])
        out[i] = total


def arithmetic(a: Array, b: Array, c: Array, out: Array) -> None:
    for i in prange(len(a)):
        out[i] = (a[i] + b[i]) * (a[i] - c[i]) + float32(2) * b[i] * c[i] - a[i]


def haversine(lat1: Array, lon1: Array, lat2: Array, lon2: Array, out: Array) -> None:
    for i in prange(len(out)):
        along = np.sin((lat2[i] - lat1[i]) * float32(0.5))
        across = np.sin((lon2[i] - lon1[i]) * float32(0.5))
        square = along * along + np.cos(lat1[i]) * np.cos(lat2[i]) * across * across
        out[i] = float32(12742) * np.arcsin(np.sqrt(square))


def squared_distance(a: Array, b: Array, out: Array) -> None:
    total = float32(0)
    for i in prange(len(a)):
        total += (a[i] - b[i]) * (a[i] - b[i])
    out[0] = total


def angles(a: Array, b: Array, out: Array) -> None:
    for i in prange(len(out)):
        dot = a[i, 0] * b[i, 0] + a[i, 1] * b[i, 1] + a[i, 2] * b[i, 2]
        of_a = a[i, 0] * a[i, 0] + a[i, 1] * a[i, 1] + a[i, 2] * a[i, 2]
        of_b = b[i, 0] * b[i, 0] + b[i, 1] * b[i, 1] + b[i, 2] * b[i, 2]
        cosine = dot / (np.sqrt(of_a) * np.sqrt(of_b))
        out[i] = np.arccos(min(max(cosine, float32(-1)), float32(1)))


def rms_norm(x: Array, weight: Array, out: Array) -> None:
    for row in prange(len(x)):
        total = float32(0)
        for i in range(len(weight)):
            total += x[row, i] * x[row, i]
        scale = float32(1) / np.sqrt(total / float32(len(weight)) + float32(1e-6))
        for i in range(len(weight)):
            out[row, i] = x[row, i] * scale * weight[i]


def entropy(p: Array, out: Array) -> None:
    for row in prange(len(p)):
        total = float32(0)
        for i in range(p.shape[1]):
            total += p[row, i] * np.log(p[row, i])
        out[row] = -total


def tanh(x: Array, out: Array) -> None:
    for i in prange(len(x)):
        out[i] = np.tanh(x[i])


def exp(z: Array, out: Array) -> None:
    for i in prange(len(z)):
        out[i] = np.exp(z[i])
