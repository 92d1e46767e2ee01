import numpy as np
from fixtures import Case, Raises, sample


def cases(rng):
    for dtype in ["bool", "float16", "int32", "float64"]:
        x, y = (sample(rng, dtype, (2, 1, 3)) for _ in range(2))
        for axis in [0, 1, -1]:
            yield Case("concat", [x, y, x], {"axis": axis}, answer=np.concatenate([x, y, x], axis))
            yield Case("stack", [x, y], {"axis": axis}, answer=np.stack([x, y], axis))
            yield Case("flip", x, {"axis": axis}, answer=np.flip(x, axis))
        yield Case("pad", x, 1, {"constantValues": 1}, answer=np.pad(x, 1, constant_values=1))
        yield Case("tril", x[:, 0], answer=np.tril(x[:, 0]))
        yield Case("triu", x, {"k": 1}, answer=np.triu(x, 1))

    x = np.arange(6, dtype="int8").reshape(2, 3)
    for mode in ["constant", "edge", "reflect", "symmetric", "wrap"]:
        for width in [0, 2, [1, 0], [[1], [2]], [[0, 1], [14, 9]]]:
            yield Case("pad", x, width, {"mode": mode}, answer=np.pad(x, width, mode))
    for reps in [2, [], [3, 1], [0, 2], [2, 1, 5]]:
        yield Case("tile", x, reps, answer=np.tile(x, reps))
    for sections in [1, 3, [], [1], [2, 1], [-1, 9]]:
        yield Case("split", x, sections, {"axis": 1}, answer=np.split(x, sections, 1))
    for axis in [0, -1, [3, 0]]:
        expanded = np.expand_dims(x, axis)
        yield Case("expandDims", x, axis, answer=expanded)
        yield Case("squeeze", expanded, {"axis": axis}, answer=x)
        yield Case("squeeze", expanded, answer=x)
    yield Case("flip", x, answer=np.flip(x))
    mixed = [x, x.astype("uint8"), x[:0]]
    yield Case("concat", mixed, answer=np.concatenate(mixed))
    yield Case("split", x, 2, {"axis": 1}, answer=Raises("shape"))
    yield Case("stack", [x, x[:1]], answer=Raises("shape"))
    yield Case("squeeze", x, {"axis": 0}, answer=Raises("shape"))
    yield Case("pad", x, -1, answer=Raises("value"))
    yield Case("pad", x[:0], 1, {"mode": "edge"}, answer=Raises("shape"))
