"""Writes NumPy's answers, which numpy.test.js checks with no need for Python.

    python tests/numpy/generate.py [family ...]

Each cases/FAMILY.py has a generator `cases(rng)` of `fixtures.Case`. Its output,
answers/FAMILY.jsonl, has one line for each call, and one for each distinct input before its first use.
"""

import base64
import json
import math
import runpy
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

sys.dont_write_bytecode = True
from fixtures import Case, Raises  # noqa: E402

HERE = Path(__file__).parent


def encode_tensor(array: np.ndarray) -> dict[str, Any]:
    return {"$tensor": [array.dtype.name, array.shape, base64.b64encode(array.tobytes()).decode()]}


def encode(value: Any, tensor: Callable[[np.ndarray], Any]) -> Any:
    if isinstance(value, (np.ndarray, np.generic)):
        return tensor(np.asarray(value))
    if isinstance(value, Raises):
        return {"$raises": value.code}
    if isinstance(value, dict):
        return {key: encode(item, tensor) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [encode(item, tensor) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {"$number": json.dumps(value)}
    if isinstance(value, int) and abs(value) >= 2**53:
        return {"$bigint": str(value)}
    return value


def records(cases: Iterator[Case]) -> list[Any]:
    lines: list[Any] = []
    inputs: dict[str, int] = {}

    def shared(array: np.ndarray) -> dict[str, int]:
        encoded = encode_tensor(array)
        key = json.dumps(encoded)
        if key not in inputs:
            inputs[key] = len(inputs)
            lines.append(encoded)
        return {"$input": inputs[key]}

    for case in cases:
        call = [case.name, encode(case.args, shared), encode(case.answer, encode_tensor)]
        tolerance = float(f"{case.tolerance:.1e}") or 0
        lines.append([*call, tolerance, True] if case.mutates else [*call, tolerance])
    return lines


def main() -> None:
    for family in sys.argv[1:] or [path.stem for path in (HERE / "cases").glob("*.py")]:
        cases = runpy.run_path(str(HERE / "cases" / f"{family}.py"))["cases"]
        with np.errstate(all="ignore"):
            lines = records(cases(np.random.default_rng(0)))
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        (HERE / "answers" / f"{family}.jsonl").write_text(text)
        print(f"{family}: {len(text):,} bytes, from NumPy {np.__version__}")


if __name__ == "__main__":
    main()
