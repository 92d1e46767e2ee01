import numpy as np
from fixtures import DTYPES, Case, Raises, rounding, sample


def cases(rng):
    for dtype in DTYPES:
        x = sample(rng, dtype, (2, 3, 5), -3, 4)
        # Sums of floats are compared with a wider one, and the mean of integers is float32.
        wide = x.astype("float64") if x.dtype.kind == "f" else x
        for axis, keepdims in [(None, False), (-1, False), ((0, 2), True)]:
            options = {"keepdims": keepdims} | ({} if axis is None else {"axis": axis})
            for name in ["sum", "prod", "mean", "max", "min", "any", "all"]:
                answer = getattr(np, name)(wide, axis=axis, keepdims=keepdims)
                if answer.dtype.kind == "f":
                    answer = answer.astype(dtype if x.dtype.kind == "f" else "float32")
                yield Case(name, x, options, answer=answer, tolerance=rounding(answer.dtype))
        for name in ["argmax", "argmin"]:
            for options in [{"keepdims": True}, {"axis": 1}]:
                answer = getattr(np, name)(x, **options).astype("int32")
                yield Case(name, x, options, answer=answer)
        if x.dtype.kind in "iu":
            yield Case("reduce", x, "prod", {"axes": [1, 2]}, answer=x.prod((1, 2), dtype=dtype))
            yield Case("reduce", x, "mean", {"axes": [0]}, answer=x.mean(0).astype(dtype))

    x = np.array([[1, np.nan, -np.inf], [np.inf, 2, -np.inf], [np.inf, np.nan, 0]], "float32")
    for axis in [0, 1]:
        for name in ["sum", "prod", "mean", "max", "min", "any", "all"]:
            yield Case(name, x, {"axis": axis}, answer=getattr(np, name)(x, axis=axis))
        for name in ["argmax", "argmin"]:
            yield Case(name, x, {"axis": axis}, answer=getattr(np, name)(x, axis).astype("int32"))

    x = sample(rng, "int8", (2, 2))
    yield Case("sum", x, {"axis": []}, answer=x.sum(axis=()))
    yield Case("sum", x, {"axis": 2}, answer=Raises("shape"))
    yield Case("argmax", np.zeros((2, 0), "float32"), {"axis": 1}, answer=Raises("shape"))
