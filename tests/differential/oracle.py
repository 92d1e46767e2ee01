"""Runs models in ONNX Runtime for oracle.js: one JSON request a line in, one reply a line out."""
import base64
import json
import sys

import numpy as np
import onnxruntime as ort

ort.set_default_logger_severity(4)


def decode(value):
    if value is None or isinstance(value, list):
        return value and [decode(entry) for entry in value]
    return np.frombuffer(base64.b64decode(value["data"]), value["type"]).reshape(value["dims"])


def encode(value):
    if value is None or isinstance(value, list):
        return value and [encode(entry) for entry in value]
    data = base64.b64encode(value.tobytes()).decode()
    return {"type": value.dtype.name, "dims": value.shape, "data": data}


def answer(request):
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    if not request.get("optimize"):
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = ort.InferenceSession(request.get("path") or base64.b64decode(request["model"]), options)
    results = session.run(None, {name: decode(value) for name, value in request["feeds"].items()})
    return {port.name: encode(result) for port, result in zip(session.get_outputs(), results)}


for line in sys.stdin:
    try:
        reply = {"outputs": answer(json.loads(line))}
    except Exception as error:
        reply = {"refusal": str(error)}
    print(json.dumps(reply), flush=True)
