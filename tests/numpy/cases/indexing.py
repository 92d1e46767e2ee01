import numpy as np
from fixtures import DTYPES, Case, Raises, sample

PIECES = [
    *["0", "-1", "1", ":", ":", "::-1", "1:", ":-1", "::2", "-9:9", "2:0:-1", "3:1", "None", "..."],
    *["True", "False", "[1, 0]", "[-1]", "[[0], [1]]", "[0, 1, 1]", "[]", "[True, False, True]"],
]


def parsed(source):
    return eval(f"np.s_[{source},]")


def as_item(index):
    """The same item as a JavaScript value, with lists as tensors."""
    if isinstance(index, slice):
        return {"start": index.start, "stop": index.stop, "step": index.step}
    if isinstance(index, list):
        return np.array(index, "bool" if index and index[0] is True else "int32")
    return "..." if index is Ellipsis else index


def random_indices(rng):
    x = np.arange(18, dtype="int8").reshape(3, 2, 3)
    for trial in range(240):
        source = ", ".join(rng.choice(PIECES, rng.integers(1, 5)))
        index = parsed(source)
        items = [as_item(item) for item in index] if trial % 3 == 0 else [source]
        try:
            answer = np.asarray(x[index])
        except IndexError:
            yield Case("at", x, *items, answer=Raises("index"))
            continue
        yield Case("at", x, *items, answer=answer)
        if trial % 4 == 0:
            value = -np.arange(np.prod(answer.shape[-2:], dtype=int), dtype="int8")
            changed = x.copy()
            changed[index] = value = value.reshape(answer.shape[-2:])
            yield Case("set", x, items, value, answer=changed, mutates=True)


def cases(rng):
    yield from random_indices(rng)
    for dtype in DTYPES:
        x, y = (sample(rng, dtype, (3, 4)) for _ in range(2))
        mask = sample(rng, "bool", (3, 4))
        indices = rng.integers(-3, 3, (2, 4)).astype("int64" if dtype[0] == "f" else "int8")
        yield Case("at", x, mask, answer=x[mask])
        yield Case("set", x, mask, y[mask], answer=np.where(mask, y, x), mutates=True)
        yield Case("gatherElements", x, indices, answer=np.take_along_axis(x, indices, 0))
        yield Case("takeAlongAxis", x, indices[:1], answer=np.take_along_axis(x, indices[:1], -1))
        yield Case("take", x, indices, answer=np.take(x, indices))
        yield Case("take", x, indices[0], {"axis": 1}, answer=np.take(x, indices[0], 1))
        yield Case("select", mask, x, y, answer=np.where(mask, x, y))
        yield Case("where", x[:, :1], x, y[0], answer=np.where(x[:, :1], x, y[0]))
        yield Case("nonzero", x, answer=[axis.astype("int32") for axis in np.nonzero(x)])
        bounds = {"lower": [1, 0], "upper": [3, 4], "strides": [1, 3]}
        yield Case("slice", x, bounds, answer=x[1:3, 0:4:3])
        for reduction, ufunc in [("add", np.add), ("mul", np.multiply), ("max", np.maximum)]:
            answer = x.copy()
            ufunc.at(answer, (indices, np.arange(4)), y[:2])
            yield Case("scatterElements", x, indices, y[:2], {"reduction": reduction}, answer=answer)
