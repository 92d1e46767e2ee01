#pragma once

#include <cstdint>

#include "kernels/elementwise/row_kernel.h"

// Between float32 and bytes that share one scale.
namespace stridewise::kernels {

/// value ≈ (byte - zeroPoint) × scale
struct Quantization {
  float scale;
  uint8_t zeroPoint;
  /// Whether the bytes and the zero point are int8.
  bool isSigned = false;
};

/// Rounds halves to even, and saturates. NaN becomes the least value.
void quantize(const float* values, Index count, const Quantization& quantization, uint8_t* bytes);

/// The same on this thread, for a multiple of 16 values. `bytes` may be `values`.
void quantizeRun(const float* values, Index count, const Quantization& quantization,
                 uint8_t* bytes);

void dequantize(const uint8_t* bytes, Index count, const Quantization& quantization, float* values);

/// Turns a float32 NaN into minus infinity.
RowKernel lowerNaNKernel();

/// To uint8, over the smallest range that holds zero and all the values but NaN. An empty range has
/// scale 1.
Quantization quantizationFor(const float* values, Index count);

}  // namespace stridewise::kernels
