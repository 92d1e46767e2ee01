import numpy as np
from fixtures import DTYPES, Case, rounding, sample


def log_softmax(x, axis):
    return x - np.logaddexp.reduce(x, axis, keepdims=True)


def float_cases(rng, x, axis):
    """The name, options and float64 answer of each function that gives floats."""
    wide = x.astype("float64")
    yield "variance", {"ddof": 1}, wide.var(axis, ddof=1)
    yield "std", {"keepdims": True}, wide.std(axis, keepdims=True)
    for order in [1, 2, float("inf")]:
        yield "norm", {"ord": order}, np.linalg.vector_norm(wide, axis=axis, ord=order)
    yield "logsumexp", {}, np.logaddexp.reduce(wide, axis)
    yield "softmax", {}, np.exp(log_softmax(wide, axis))
    yield "logSoftmax", {}, log_softmax(wide, axis)
    yield "normalize", {}, np.nan_to_num(wide / np.linalg.norm(wide, axis=axis, keepdims=True))
    scale, bias = (sample(rng, "float32", x.shape[-1:], -1, 1) for _ in range(2))
    axes = tuple(range(axis % x.ndim, x.ndim))
    centered = wide - wide.mean(axes, keepdims=True)
    answer = centered / np.sqrt(wide.var(axes, keepdims=True) + 1e-5) * scale + bias
    yield "layerNorm", {"scale": scale, "bias": bias}, answer


def cases(rng):
    for dtype in DTYPES:
        x = sample(rng, dtype, (3, 5))
        result = dtype if x.dtype.kind == "f" else "float32"
        for axis in [0, -1] if dtype == result else [-1]:
            for name, options, answer in float_cases(rng, x, axis):
                options = options | {"axis": axis}
                yield Case(name, x, options, answer=answer.astype(result), tolerance=rounding(result))
        sums = x.astype("float64").cumsum(0).astype(dtype) if dtype == result else x.cumsum(0)
        yield Case("cumsum", x, {"axis": 0}, answer=sums, tolerance=rounding(dtype))
        yield Case("sort", x, answer=np.sort(x, stable=True))
        yield Case("argsort", x, {"axis": 0}, answer=np.argsort(x, 0, stable=True).astype("int32"))
        order = np.argsort(-x.astype("float64"), stable=True)[:, :2].astype("int32")
        yield Case("topk", x, 2, answer={"values": np.take_along_axis(x, order, 1), "indices": order})

    x = np.array([[2, np.nan, -np.inf], [0.0, np.inf, -0.0]], "float32")
    yield Case("sort", x, {"axis": None}, answer=np.sort(x, None, stable=True))
    yield Case("argsort", x, answer=np.argsort(x, stable=True).astype("int32"))
    yield Case("cumsum", x, answer=np.cumsum(x))
    yield Case("variance", x, {"axis": 0}, answer=x.var(0))
    yield Case("variance", x[:, :1], {"ddof": 3}, answer=np.float32(np.inf))
    yield Case("logsumexp", x, {"axis": 1}, answer=np.logaddexp.reduce(x, 1))
