"""It needs SciPy."""

import numpy as np
from fixtures import Case, Raises, sample
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal


def windows(x, size, stride, pads, fill=0):
    padded = np.pad(x, [(0, 0), (0, 0), *pads], constant_values=fill)
    return sliding_window_view(padded, size, (2, 3))[:, :, ::stride, ::stride]


def sliding(rng):
    x, bias = sample(rng, "float32", (2, 2, 5, 6)), sample(rng, "float32", (3,))
    w = sample(rng, "float32", (3, 2, 3, 2), -1, 1)
    for padding, stride, pads in [
        ("valid", 1, [(0, 0), (0, 0)]),
        ("same", 1, [(1, 1), (0, 1)]),
        (1, 2, [(1, 1), (1, 1)]),
        ([1, 0], 1, [(1, 1), (0, 0)]),
        ([0, 1, 2, 0], 2, [(0, 2), (1, 0)]),
    ]:
        options = {"padding": padding, "stride": stride}
        answer = np.einsum("nchwij,fcij->nfhw", windows(x, (3, 2), stride, pads), w)
        with_bias = {**options, "bias": bias}
        yield Case("conv", x, w, with_bias, answer=answer + bias[:, None, None], tolerance=1e-5)
        under = windows(x, (3, 2), stride, pads, np.nan)
        yield Case("maxPool", x, [3, 2], options, answer=np.nanmax(under, (4, 5)))
        yield Case("averagePool", x, [3, 2], options, answer=np.nanmean(under, (4, 5)), tolerance=1e-5)
        answer = np.nan_to_num(under).mean((4, 5))
        counted = {**options, "countIncludePad": True}
        yield Case("averagePool", x, [3, 2], counted, answer=answer, tolerance=1e-5)
    pixels = sample(rng, "uint8", (1, 1, 4, 4), 0, 255)
    yield Case("maxPool", pixels, 2, answer=pixels.reshape(1, 1, 2, 2, 2, 2).max((3, 5)))

    line, taps = sample(rng, "int16", (1, 2, 9)), sample(rng, "int8", (2, 1, 3))
    spread = np.insert(taps[:, 0], [1, 2], 0, 1)
    answer = np.array([[np.correlate(a, b) for a, b in zip(line[0], spread)]], "f4")
    yield Case("conv", line, taps, {"groups": 2, "dilation": 2}, answer=answer)
    answer = np.array([[signal.upfirdn(b, a, 2) for a, b in zip(line[0], taps[:, 0])]], "f4")
    options = {"groups": 2, "stride": 2, "padding": 1, "outputPadding": 1}
    yield Case("convTranspose", line, taps, options, answer=answer[..., 1:])
    yield Case("conv", x[0, 0], w, answer=Raises("shape"))


def warped(plane, matrix, size, order=1, fill=0):
    backward = np.linalg.inv(np.vstack([matrix, [0, 0, 1]]))[[1, 0]][:, [1, 0, 2]]
    ends = dict(mode="nearest") if fill == "edge" else dict(mode="grid-constant", cval=fill)
    return ndimage.affine_transform(plane.astype("f8"), backward, 0, size, order=order, **ends)


def warps(rng):
    image = sample(rng, "float32", (14, 16, 2))
    turned = np.array([[0.81, -0.62, 1.3], [0.57, 0.83, -2.1]])
    zoomed = np.array([[3.1, 0.2, -24.2], [0.1, 2.9, -20.3]])
    away = np.array([[1.0, 0, 99], [0, 1, -99]])
    size = [4, 5]

    def crop(matrix, source=image, **keywords):
        return np.stack([warped(source[..., c], matrix, size, **keywords) for c in range(2)], -1)

    for matrix in [turned, zoomed, away]:
        for fill in [0, 7, "edge"]:
            answer = crop(matrix, fill=fill).astype("f4")
            yield Case("warpAffine", image, matrix, size, {"fill": fill}, answer=answer, tolerance=2e-5)
    answer = crop(turned, order=0).astype("f4")
    yield Case("warpAffine", image, turned, size, {"mode": "nearest"}, answer=answer)
    backward = np.linalg.inv(np.vstack([turned, [0, 0, 1]]))[:2]
    answer = crop(turned)[..., 0].astype("f4")
    yield Case("warpAffine", image[..., 0], backward, size, {"inverse": True}, answer=answer, tolerance=2e-5)
    both = np.stack([turned, zoomed])
    answer = np.stack([crop(turned), crop(zoomed)]).astype("f4")
    yield Case("warpAffine", image, both, size, answer=answer, tolerance=2e-5)
    batch = np.stack([image, -image]).transpose(0, 3, 1, 2)
    answer = np.stack([crop(turned), -crop(zoomed)]).astype("f4").transpose(0, 3, 1, 2)
    yield Case("warpAffine", batch, both, size, answer=answer, tolerance=2e-5)
    pixels = sample(rng, "uint8", (14, 16, 2), 0, 255)
    yield Case("warpAffine", pixels, zoomed, size, answer=crop(zoomed, pixels).round().astype("u1"))
    yield Case("warpAffine", image, [[1, 2, 0], [2, 4, 0]], size, answer=Raises("value"))


def cases(rng):
    yield from sliding(rng)
    yield from warps(rng)
