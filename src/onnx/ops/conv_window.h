#pragma once

#include "onnx/import/node.h"
#include "ops/conv/sliding_window.h"

namespace stridewise::onnx {

/// The attributes that convolutions and pools share.
SlidingWindow readWindow(OnnxNode& node, bool hasDilations);

}  // namespace stridewise::onnx
