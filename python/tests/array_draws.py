"""Seeded arguments for the array operators, as PyTorch's tensors."""

import math
import random

from libraries import INTEGERS, library_named

FLOATS = ["float32", "float32", "float64", "float16", "bfloat16"]
REAL = [*FLOATS, *FLOATS, *INTEGERS, "bool"]
COMPLEX = ["complex64", "complex128"]
ANY = REAL + COMPLEX
SPECIAL = [math.nan, -math.nan, math.inf, -math.inf, -0.0]


class Draw(random.Random):
    """The first trials have inputs of rank 0, and the next ones empty inputs."""

    def __init__(self, seed, trial):
        super().__init__(seed)
        self.trial = trial

    def flag(self):
        return self.random() < 0.5

    def size(self, least=1):
        return self.randint(least, 5) if self.random() < 0.85 else self.randint(30, 70)

    def shape(self, least=0, most=4):
        rank = least if self.trial < 8 else self.randint(max(least, 1), most)
        shape = [self.size() for _ in range(rank)]
        while math.prod(shape) > 3000:
            shape[shape.index(max(shape))] = 2
        if shape and 8 <= self.trial < 20:
            shape[self.randrange(rank)] = 0
        return shape

    def array(self, dtypes=ANY, shape=None, *, special=False, reach=8):
        """Quarters, whose sums are exact, and of which many are equal."""
        dtype = dtypes if isinstance(dtypes, str) else self.choice(dtypes)
        shape = self.shape() if shape is None else shape
        low = 0 if dtype.startswith(("u", "bool")) else -reach
        high = 1 if dtype == "bool" else reach
        values = self.choices(range(low, high + 1), k=math.prod(shape))
        if "complex" in dtype:
            values = [complex(x, self.randint(low, high)) / 4 for x in values]
        elif "float" in dtype:
            share = self.choice([0, 0.02, 0.3]) if special else 0
            values = [self.choice(SPECIAL) if self.random() < share else x / 4 for x in values]
        return library_named("torch").array(values, dtype).reshape(shape)

    def like(self, x, shape=None, **options):
        dtype = str(x.dtype).removeprefix("torch.")
        return self.array(dtype, x.shape if shape is None else shape, **options)

    def axis(self, x, added=0):
        """Now and then it is out of range."""
        rank = max(x.ndim + added, 1)
        return rank if self.random() < 0.03 else self.randrange(-rank, rank)

    def axes(self, x):
        if self.random() < 0.2:
            return None
        rank = max(x.ndim, 1)
        return [a - rank * self.flag() for a in self.sample(range(rank), self.randint(1, rank))]

    def length(self, x, axis):
        return x.shape[axis] if -x.ndim <= axis < x.ndim else 1

    def indices(self, size, shape, *, negative=False, distinct=False):
        """Now and then one is out of range."""
        choices = range(-size if negative and not distinct else 0, max(size, 1))
        count = math.prod(shape)
        values = self.sample(choices, count) if distinct else self.choices(choices, k=count)
        if values and self.random() < 0.04:
            values[self.randrange(count)] = size
        return library_named("torch").array(values, "int64").reshape(shape)

    def smaller(self, shape):
        """One that broadcasts to `shape`."""
        return [self.choice([size, size, 1]) for size in shape[self.randint(0, len(shape)) :]]
