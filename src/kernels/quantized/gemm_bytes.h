#pragma once

#include <cstdint>

#include "kernels/conv/window.h"
#include "kernels/matmul/panel_layout.h"
#include "kernels/quantized/quantize.h"

// Products and convolutions of int8 and uint8 values.
namespace stridewise::kernels {

/// The left operand: the rows of a row-major matrix, or the windows of channels-last images.
struct ByteRows {
  const uint8_t* data;
  Index count;
  Index depth;
  bool isSigned;
  /// It is also what a window finds outside the image.
  uint8_t zeroPoint;
  /// If set, `data` points at the first of the `depth / taps` channels that are read.
  const Window* window = nullptr;
};

/// One value for all columns, with a step of 0, or one for each, with a step of 1.
template <class T>
struct PerColumn {
  const T* values = nullptr;
  Index step = 0;

  [[nodiscard]] T at(Index column) const { return values ? values[column * step] : T{}; }
};

/// The layout that `multiplyBytes` takes on this processor.
PanelLayout bytePanelLayout(bool isSigned);

struct BytePanels {
  const uint8_t* panels;
  Index columns;
  bool isSigned;
  PerColumn<uint8_t> zeroPoints;
};

/// What becomes of the int32 sums. Without scales they are the result. With them, each is scaled
/// and stored as `floats` says; or, given a quantisation, then quantised into bytes.
struct ByteProductOutput {
  /// Its `data` is the result of whatever type. Bytes take no addend.
  GemmOutput<float> floats;
  /// The column of the output, and of all that is given per column, at which the panels start.
  Index firstColumn = 0;
  /// Added to the sums.
  PerColumn<int32_t> offsets = {};
  PerColumn<float> scales = {};
  const Quantization* quantization = nullptr;
};

/// (left - its zero point) × (right - its zero points), for a depth that is not zero. Sums wrap.
void multiplyBytes(const ByteRows& left, const BytePanels& right, const ByteProductOutput& out);

}  // namespace stridewise::kernels
