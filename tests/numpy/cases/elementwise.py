import itertools

import numpy as np
from fixtures import DTYPES, FLOATS, Case, Raises, rounding, sample

EXACT_UNARY = {
    "negative": np.negative,
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
    "logicalNot": np.logical_not,
    "isnan": np.isnan,
    "isinf": np.isinf,
}
BINARY = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "remainder": np.remainder,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "equal": np.equal,
    "notEqual": np.not_equal,
    "less": np.less,
    "lessEqual": np.less_equal,
    "greater": np.greater,
    "greaterEqual": np.greater_equal,
    "logicalAnd": np.logical_and,
    "logicalOr": np.logical_or,
    "logicalXor": np.logical_xor,
}


def case(name, function, *args, tolerance=0):
    try:
        return Case(name, *args, answer=function(*args), tolerance=tolerance)
    except TypeError:
        return Case(name, *args, answer=Raises("dtype"))


def extremes(dtype):
    if dtype == "bool":
        return np.array([False, True])
    if dtype in FLOATS:
        return np.array([-np.inf, -2.5, -0.0, 0.5, 1.5, np.nan], dtype)
    limits = np.iinfo(dtype)
    return np.array([limits.min, 0, 3, limits.max], dtype)


def cases(rng):
    for dtype in DTYPES:
        x = extremes(dtype)
        for name, function in EXACT_UNARY.items():
            yield case(name, function, x)
        if dtype != "bool":
            yield case("round", np.round, x)
        for name, function in BINARY.items():
            yield case(name, function, x[:, None], x[::-2])
        yield case("power", np.power, x[:, None], np.array([0, 3], dtype), tolerance=rounding(dtype))
        yield case("clip", np.clip, x, x[1], x[-1 if dtype == "bool" else -2])

        # Integers give float32.
        result = dtype if dtype in FLOATS else "float32"
        wide, tolerance = x.astype("float64"), rounding(result)
        quotient = (wide[:, None] / wide).astype(result)
        yield Case("divide", x[:, None], x, answer=quotient, tolerance=tolerance)
        x = sample(rng, dtype, (5,))
        for name in ["sqrt", "exp", "log", "sin", "cos", "tanh"]:
            answer = getattr(np, name)(x.astype("float64")).astype(result)
            yield Case(name, x, answer=answer, tolerance=tolerance)

    for left, right in itertools.combinations(DTYPES, 2):
        a, b = extremes(left)[-2:], extremes(right)[-2:]
        yield case("less", np.less, a, b)
        # An integer with a float gives that float, unlike in NumPy.
        if right not in FLOATS or left in FLOATS:
            yield case("subtract", np.subtract, a, b)

    special = np.array([-np.inf, -8, -1, -0.0, 0, 0.5, 1, 2, 3, np.inf, np.nan], "float32")
    yield case("power", np.power, special[:, None], special, tolerance=rounding("float32"))
    yield case("remainder", np.remainder, special[:, None], special)
    yield Case("power", np.int32(2), np.int32(-1), answer=Raises("value"))
