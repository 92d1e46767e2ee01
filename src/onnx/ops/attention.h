#pragma once

#include "onnx/import/node.h"

// What the standard attention operators share with ONNX Runtime's.
namespace stridewise::onnx {

/// [batch, positions, heads × depth] as [batch, heads, positions, depth]. One of rank 4 is that
/// already.
Wire asHeads(Wire x, int64_t heads);

/// `fresh` after `past`, if there is one, along the positions.
Wire afterPast(Wire past, Wire fresh);

Wire transposedKeys(Wire keys);

/// Reads a RotaryEmbedding whose inputs have these places.
void expandRotary(OnnxNode& node, size_t cosines, size_t positions);

/// These are the same in both domains.
void lowerLinearAttention(OnnxNode& node);
void lowerCausalConvWithState(OnnxNode& node);

}  // namespace stridewise::onnx
