#pragma once

#include "support/testing.h"

namespace stridewise::testing {

using Line = std::vector<double>;

/// The naive way to work along an axis: `map` turns each line into `length` values of a float64
/// result.
inline Tensor mapLines(const Tensor& x, size_t axis, Index length,
                       const std::function<Line(const Line&)>& map) {
  Extents shape = x.shape();
  shape[axis] = length;
  Tensor result = Tensor::empty(DType::Float64, shape);
  shape[axis] = 1;
  forEachCoordinate(shape, [&](Extents at) {
    Line line;
    for (; at[axis] < x.dim(axis); ++at[axis]) {
      line.push_back(x.element<double>(positionOf(x.shape(), at)));
    }
    const Line mapped = map(line);
    for (at[axis] = 0; at[axis] < length; ++at[axis]) {
      result.data<double>()[positionOf(result.shape(), at)] = mapped[at[axis]];
    }
  });
  return result;
}

/// Shapes and axes that reach each way of laying out lines, and the edges of their blocks.
inline std::vector<std::pair<Extents, size_t>> lineLayouts(Random& random) {
  std::vector<std::pair<Extents, size_t>> layouts{{{2, 8195}, 1}, {{1100, 2}, 1},    {{1030, 9}, 1},
                                                  {{40, 530}, 0}, {{2, 3, 1027}, 1}, {{900, 3}, 0}};
  for (Index size = 1; size <= 36; ++size) {
    layouts.push_back({{3, size}, 1});
    layouts.push_back({{2, 3, size}, 1});
  }
  for (int trial = 0; trial < 100; ++trial) {
    Extents shape = random.shape(random.between(1, 4), random.chance(0.1) ? 0 : 1, 4);
    shape[random.between(0, std::ssize(shape) - 1)] = random.between(1, 24);
    layouts.emplace_back(shape, random.between(0, std::ssize(shape) - 1));
  }
  return layouts;
}

/// Runs `op` as a graph would: in any layout, and free to overwrite the first input.
inline Tensor evaluateInPlace(const Op& op, const std::vector<Tensor>& inputs) {
  std::vector<const Tensor*> pointers;
  pointers.reserve(inputs.size());
  for (const Tensor& input : inputs) pointers.push_back(&input);
  const Types types = inferFor(op, pointers);
  Outputs outputs(types, {true, 1});
  op.run(pointers, outputs);
  return outputs.take().front();
}

}  // namespace stridewise::testing
