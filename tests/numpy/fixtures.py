"""What a file in cases/ needs to describe calls and NumPy's answers to them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

FLOATS = ["float16", "float32", "float64"]
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
DTYPES = ["bool", *INTEGERS, *FLOATS]


@dataclass
class Raises:
    """The answer of a call that must throw a TensorError with this code."""

    code: str


class Case:
    """A call of the function or method `name`.

    In `args` and `answer`, NumPy arrays and scalars stand for tensors, also inside lists and
    dicts. Floats must be within `tolerance * max(1, |answer|)`; with no tolerance they must be
    identical, in the sign of zero too. With `mutates`, the answer is the first argument afterwards.
    """

    def __init__(
        self, name: str, *args: Any, answer: Any, tolerance: float = 0, mutates: bool = False
    ) -> None:
        self.name = name
        self.args = list(args)
        self.answer = answer
        self.tolerance = tolerance
        self.mutates = mutates


def sample(
    rng: np.random.Generator, dtype: str, shape: tuple[int, ...], low: float = -9, high: float = 9
) -> np.ndarray:
    """Random values between `low` and `high`, or those of them that the dtype holds."""
    if dtype == "bool":
        return np.asarray(rng.random(shape) < 0.5)
    return np.asarray(rng.uniform(max(low, 0) if dtype[0] == "u" else low, high, shape)).astype(dtype)


def rounding(dtype: Any) -> float:
    """A tolerance of a few roundings in a float dtype, and none in any other."""
    return 8 * float(np.finfo(dtype).eps) if np.dtype(dtype).kind == "f" else 0
