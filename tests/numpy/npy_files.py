"""Writes npy-files.json: files as NumPy writes them. Run it with NumPy 2 installed."""

import base64
import io
import json
from pathlib import Path

import numpy as np

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return base64.b64encode(file.getvalue()).decode()


def case(array, version=None):
    plain = version is None and array.dtype.isnative and array.flags.c_contiguous
    return {
        "file": saved(array, version),
        "dtype": array.dtype.name,
        "shape": array.shape,
        "values": array.astype(float).ravel().tolist(),
        "asWeWrite": plain,
    }


cube = np.arange(12).reshape(2, 3, 2) * 9
arrays = [cube[0].astype(dtype) for dtype in DTYPES]
arrays += [(cube[0] - 20).astype(dtype) for dtype in (">i2", ">f2", ">f4", ">i8", ">f8")]
arrays += [np.asfortranarray(cube, dtype) for dtype in ("u1", ">u4")]
arrays += [np.array(2.5), np.zeros((0, 3), "f4"), np.arange(3, dtype="i2"), np.ones((1,) * 16, "i1")]
readable = [case(array) for array in arrays]
readable += [case(cube[0].astype("f4"), version) for version in ((2, 0), (3, 0))]
refused = {
    "object": np.array([None]),
    "structured": np.zeros(1, [("é", "f4")]),
    "complex": np.zeros(1, "c8"),
    "string": np.array(["a"]),
    "datetime": np.zeros(1, "M8[s]"),
}
rows = ",\n".join(json.dumps(row) for row in readable)
others = json.dumps({kind: saved(array) for kind, array in refused.items()}, indent=0)
Path(__file__).with_name("npy-files.json").write_text(
    f'{{"readable": [\n{rows}\n],\n"refused": {others}}}\n'
)
