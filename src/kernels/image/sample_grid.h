#pragma once

#include "tensor/tensor.h"

namespace stridewise::kernels {

/// How an image is read between and beyond its pixels.
struct GridSampling {
  enum class Mode : uint8_t { Nearest, Linear, Cubic };
  enum class Padding : uint8_t { Zeros, Border, Reflection };
  /// What the numbers of a point mean. Those from -1 to 1 list the last axis first, as in (x, y).
  enum class Span : uint8_t {
    Edges,    ///< -1 and 1 are the outer edges of the outermost pixels.
    Centers,  ///< They are the centers of those pixels.
    Pixels,   ///< The numbers count pixels, and list the axes in order.
  };

  Mode mode = Mode::Linear;
  Padding padding = Padding::Zeros;
  Span span = Span::Edges;
};

/// Reads `images`, [N, C, spatial...] with one to three spatial axes, at the points of a row-major
/// `grid`, [N, ..., axes], into `out`, [N, C, points]. None is empty; all are float32, or float64.
void sampleGrid(const Tensor& out, const Tensor& images, const Tensor& grid, GridSampling sampling);

}  // namespace stridewise::kernels
