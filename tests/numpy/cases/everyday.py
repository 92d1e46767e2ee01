import numpy as np
from fixtures import Case, Raises, rounding, sample


def creation(rng):
    for start, stop, num in [(0, 1, 5), (-3, 0.7, 7), (2, 2, 3), (1, 9, 1), (1, 9, 0)]:
        for endpoint in [True, False]:
            for dtype in ["float32", "float64", "int32"]:
                answer = np.linspace(start, stop, num, endpoint, dtype=dtype)
                options = {"endpoint": endpoint, "dtype": dtype}
                yield Case("linspace", start, stop, num, options, answer=answer)
    yield Case("eye", 3, answer=np.eye(3, dtype="f4"))
    yield Case("eye", 0, answer=np.eye(0, dtype="f4"))
    yield Case("eye", 2, {"dtype": "bool", "k": 1}, answer=np.eye(2, k=1, dtype=bool))
    yield Case("eye", 3, 2, {"k": -1}, answer=np.eye(3, 2, -1, "f4"))
    lines = [sample(rng, dtype, (n,)) for n, dtype in [(2, "int8"), (3, "float32"), (1, "int64")]]
    for count in [1, 2, 3]:
        yield Case("meshgrid", *lines[:count], answer=np.meshgrid(*lines[:count]))
        answer = np.meshgrid(*lines[:count], indexing="ij")
        yield Case("meshgrid", *lines[:count], {"indexing": "ij"}, answer=answer)
    x = sample(rng, "int16", (2, 3))
    yield Case("zerosLike", x, answer=np.zeros_like(x))
    yield Case("onesLike", x, {"dtype": "bool"}, answer=np.ones_like(x, bool))
    yield Case("fullLike", x, 2.5, answer=np.full_like(x, 2.5))
    ids = np.array([[0, 3], [-1, 2]])
    yield Case("oneHot", ids, 4, answer=np.eye(4, dtype="f4")[ids])
    answer = np.moveaxis(np.eye(4, dtype="u1")[ids], -1, 1)
    yield Case("oneHot", ids, 4, {"axis": 1, "dtype": "uint8"}, answer=answer)
    yield Case("oneHot", ids, 3, answer=Raises("index"))


def movement(rng):
    for dtype in ["bool", "uint8", "float32"]:
        x = sample(rng, dtype, (2, 3, 4))
        yield Case("flatten", x, answer=x.flatten())
        for axis in [None, 0, -1]:
            yield Case("repeat", x, 2, axis, answer=np.repeat(x, 2, axis))
            yield Case("roll", x, -5, axis, answer=np.roll(x, -5, axis))
        for n, axis in [(0, 0), (1, -1), (2, 1), (9, 0)]:
            yield Case("diff", x, {"n": n, "axis": axis}, answer=np.diff(x, n, axis))
    for counts in [[2, 0, 3], [0, 0, 0], [2], 0]:
        yield Case("repeat", x, counts, 1, answer=np.repeat(x, counts, 1))
    yield Case("repeat", x, [1, -1, 1], 1, answer=Raises("value"))
    yield Case("repeat", x, [1, 1], 1, answer=Raises("shape"))
    for shift, axis in [([1, 2], [0, 2]), (1, [1, 2]), ([1, 1], 2), (0, 1)]:
        yield Case("roll", x, shift, {"axis": axis}, answer=np.roll(x, shift, axis))
    yield Case("roll", x[:0], 1, 0, answer=x[:0])
    yield Case("diff", x, 2, answer=np.diff(x, 2))
    for axis in [0, -1]:
        yield Case("unstack", x, axis, answer=np.unstack(x, axis=axis))
    yield Case("unstack", x[:0], answer=[])
    for size, axis, step in [(2, -1, 1), (3, 1, 1), (1, 2, 3), (2, 2, 9), (0, 0, 1)]:
        windows = np.lib.stride_tricks.sliding_window_view(x, size, axis)
        answer = np.take(windows, range(0, windows.shape[axis % 3], step), axis % 3)
        yield Case("slidingWindow", x, size, {"axis": axis, "step": step}, answer=answer)
    yield Case("slidingWindow", x, 5, answer=Raises("shape"))


def products(rng):
    shapes = [(), (3,), (2, 3), (3, 2), (2, 2, 3), (2, 3, 4)]
    for a, b in [(0, 2), (1, 1), (2, 1), (1, 3), (2, 3), (4, 3), (1, 5), (4, 5)]:
        x, y = sample(rng, "int32", shapes[a]), sample(rng, "int32", shapes[b])
        yield Case("dot", x, y, answer=np.dot(x, y))
    yield Case("outer", x[0], y[0, 0], answer=np.outer(x[0], y[0, 0]))
    for equation in ["bij,bjk->bik", "...j,bjk", "bij,bjk->"]:
        yield Case("einsum", equation, x, y, answer=np.einsum(equation, x, y))
    yield Case("einsum", "iij->j", x, answer=np.einsum("iij->j", x))


def order(rng):
    for dtype in ["int8", "float32", "float64"]:
        x = sample(rng, dtype, (3, 4, 5), -3, 3)
        floats = "float32" if dtype == "int8" else dtype
        for axis, keepdims in [(None, False), (1, True), (-1, False), ((2, 0), True), (None, True)]:
            answer = np.median(x, axis, keepdims=keepdims).astype(floats)
            options = {"axis": axis, "keepdims": keepdims}
            yield Case("median", x, options, answer=answer, tolerance=rounding(floats))
    holes = np.array([[1, np.nan, 3], [np.inf, 2, 1]], "f4")
    yield Case("median", holes, 1, answer=np.median(holes, 1))
    yield Case("median", holes[:, :0], 1, answer=np.full(2, np.nan, "f4"))

    x = sample(rng, "int16", (6, 2), 0, 3)
    yield Case("unique", x, answer=np.unique(x))
    yield Case("unique", holes.repeat(2), answer=np.unique(holes))
    for axis in [None, 0]:
        values, *rest = np.unique(x, True, True, True, axis)
        answer = dict(zip(["indices", "inverse", "counts"], (part.astype("i4") for part in rest)))
        flags = {"returnIndex": True, "returnInverse": True, "returnCounts": True}
        yield Case("unique", x, {"axis": axis, **flags}, answer={"values": values, **answer})

    bins, weights = x.ravel(), sample(rng, "float32", (12,))
    yield Case("bincount", bins, answer=np.bincount(bins).astype("i4"))
    yield Case("bincount", bins[:0], {"minlength": 2}, answer=np.zeros(2, "i4"))
    yield Case("bincount", bins[:0], answer=np.zeros(0, "i4"))
    answer = np.bincount(bins, weights, 5).astype("f4")
    yield Case("bincount", bins, {"weights": weights, "minlength": 5}, answer=answer)
    yield Case("bincount", bins - 1, answer=Raises("value"))
    yield Case("bincount", weights, answer=Raises("dtype"))

    pairs = [(np.sort(holes.ravel()), holes), (np.array([2**60, 2**60 + 1]), np.array(2**60 + 1))]
    for a, b in [("uint8", "float32"), ("int32", "int32"), ("uint32", "int8"), ("uint64", "uint64")]:
        pairs.append((np.sort(sample(rng, a, (11,))), sample(rng, b, (2, 5))))
    for sorted_, values in [*pairs, (bins[:0], bins), (np.array([2**24, 2**24 + 1], "i4"), 2**24 + 1)]:
        for side in ["left", "right"]:
            answer = np.searchsorted(sorted_, values, side).astype("i4")
            yield Case("searchsorted", sorted_, values, {"side": side}, answer=answer)


def elementwise(rng):
    special = np.array([0, -0.0, 1, -1, 0.1, 7.5, -7.5, np.inf, -np.inf, np.nan])
    whole = np.array([0, 1, -1, 2, -7, 7, 127, -128])
    for dtype in ["int8", "uint8", "int64", "float16", "float32", "float64"]:
        x = (special if dtype[0] == "f" else whole).astype(dtype)
        yield Case("floorDivide", x[:, None], x, answer=x[:, None] // x)
        yield Case("floorDivide", x, 2, answer=x // 2)
    x = special.astype("f4")
    yield Case("atan2", x[:, None], x, answer=np.arctan2(x[:, None], x), tolerance=rounding("f4"))
    for name, function in dict(tan=np.tan, asin=np.arcsin, acos=np.arccos, atan=np.arctan).items():
        yield Case(name, x, answer=function(x), tolerance=rounding("f4"))
    for name in ["log10", "log1p", "expm1"]:
        yield Case(name, x, answer=getattr(np, name)(x), tolerance=rounding("f4"))
    for dtype in ["float32", "float64"]:
        yield Case("log10", (10 ** np.arange(10)).astype(dtype), answer=np.arange(10, dtype=dtype))
    near = np.append(special, [1 + 9e-6, 1 + 2e-5, 9e-9, 2e-8])
    for options, keywords in [({}, {}), ({"equalNan": True, "rtol": 0.1}, dict(equal_nan=True, rtol=0.1))]:
        answer = np.isclose(near[:, None], near, **keywords)
        yield Case("isclose", near[:, None], near, options, answer=answer)
    yield Case("allclose", np.array([3, 250], "u1"), [4, 249], {"atol": 1}, answer=True)
    yield Case("allclose", near, near, answer=False)


def cases(rng):
    for group in [creation, movement, products, order, elementwise]:
        yield from group(rng)
