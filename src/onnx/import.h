#pragma once

#include "graph/program.h"
#include "onnx/files.h"

namespace stridewise::onnx {

/// Reads an ONNX model. Throws `Unsupported` with all that it needs and we lack, a `Model` error if
/// it is malformed, and a `Memory` error past a limit.
Program importModel(Files& files);

}  // namespace stridewise::onnx
