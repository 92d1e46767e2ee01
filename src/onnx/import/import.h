#pragma once

#include "graph/run/graph.h"
#include "onnx/format/files.h"

namespace stridewise::onnx {

/// Reads an ONNX model. Throws `Unsupported` with all that it needs and we lack, a `Model` error if
/// it is malformed, and a `Memory` error past a limit.
Program importModel(Files& files);

/// The same, made ready to run. A model whose types contradict each other is malformed too.
Graph loadModel(Files& files, bool optimize = true);

}  // namespace stridewise::onnx
