#pragma once

#include "onnx/import/node.h"
#include "ops/recurrent/recurrent.h"

// What the standard recurrent operators share with ONNX Runtime's.
namespace stridewise::onnx {

Recurrent readRecurrent(OnnxNode& node, kernels::Cell::Kind kind);

/// Also has the weights packed.
void becomeRecurrent(OnnxNode& node, Recurrent layer, ValueIds inputs);

}  // namespace stridewise::onnx
