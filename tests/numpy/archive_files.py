"""Writes archive-files.json: files as NumPy and safetensors write them. Then checks that they read ours.

It needs NumPy 2, safetensors, ml_dtypes and the built package.
"""

import base64
import io
import json
import subprocess
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import safetensors.numpy

HERE = Path(__file__).parent
DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()

arrays = {dtype: (np.arange(6).reshape(2, 3) * 9).astype(dtype) for dtype in DTYPES}
arrays |= {"größe/0": np.array(2.5), "empty": np.zeros((0, 3), "f4"), "__proto__": np.ones(1, "u1")}
narrow = {
    name: np.append(np.arange(0, 256, 5), [0x7C, 0x7E, 0x7F]).astype("u1").view(getattr(ml_dtypes, name))
    for name in ["float8_e4m3fn", "float8_e5m2"]
}
narrow["bfloat16"] = np.array([1.5, -3e38, 1e-40, np.inf, np.nan, -0.0], ml_dtypes.bfloat16)


class Pipe(io.RawIOBase):
    """It cannot seek, so each entry's sizes follow its data."""

    def __init__(self, target):
        self.write = target.write


def saved(save, wrap=lambda file: file):
    file = io.BytesIO()
    save(wrap(file), **arrays)
    return file.getvalue()


def saved_as_zip64():
    limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 1
    file = saved(np.savez_compressed)
    zipfile.ZIP64_LIMIT = limit
    return file


def described(named):
    return {
        name: [
            array.dtype.name if array.dtype.name in DTYPES else "float32",
            array.shape,
            [json.dumps(value) for value in array.astype(float).ravel().tolist()],
        ]
        for name, array in named.items()
    }


files = {
    "stored": saved(np.savez),
    "compressed": saved(np.savez_compressed),
    "piped": saved(np.savez_compressed, Pipe),
    "zip64": saved_as_zip64(),
    "safetensors": safetensors.numpy.save(arrays, {"format": "np"}),
    "narrow": safetensors.numpy.save(narrow),
}
record = {name: base64.b64encode(file).decode() for name, file in files.items()}
record |= {"arrays": described(arrays), "narrowArrays": described(narrow)}
lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
(HERE / "archive-files.json").write_text(f"{{\n{lines}\n}}\n")

for call, load in [
    ("toNpz(all)", lambda file: np.load(io.BytesIO(file))),
    ("toNpz(all, { compress: true })", lambda file: np.load(io.BytesIO(file))),
    ("toSafetensors(all, { metadata: { a: 'b' } })", safetensors.numpy.load),
]:
    script = f"""import * as sw from 'stridewise'; import {{ readFileSync }} from 'node:fs';
        await sw.init(); const all = await sw.fromNpz(readFileSync(0));
        process.stdout.write(await sw.{call});"""
    command = ["node", "--input-type=module", "--eval", script]
    ours = subprocess.run(command, input=files["stored"], stdout=subprocess.PIPE, cwd=HERE, check=True)
    assert described(load(ours.stdout)) == described(arrays), call
