#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "ops/core/eager.h"

// What all native tests share: seeded random tensors in awkward layouts, and plain ways to read
// them.
namespace stridewise::testing {

inline constexpr std::array kAllDTypes{
    DType::Bool,   DType::Int8,   DType::Int16,  DType::Int32,   DType::Int64,   DType::UInt8,
    DType::UInt16, DType::UInt32, DType::UInt64, DType::Float16, DType::Float32, DType::Float64};

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  /// Both ends included.
  Index between(Index low, Index high);
  double uniform(double low, double high);
  bool chance(double probability = 0.5) { return uniform(0, 1) < probability; }
  template <class List>
  auto pick(const List& list) {
    return list[static_cast<size_t>(between(0, static_cast<Index>(list.size()) - 1))];
  }

  Extents shape(size_t rank, Index minSize, Index maxSize);
  Permutation permutation(size_t rank);
  /// Row-major, with values in `[low, high]` converted to `dtype`; bools are half true.
  Tensor tensor(DType dtype, const Extents& shape, double low = -100, double high = 100);
  /// The same elements in a random layout: permuted, reversed, stepped and unaligned.
  Tensor relayout(const Tensor& source);

 private:
  std::mt19937_64 engine_;
};

/// Row-major, with `values` converted to `dtype`.
Tensor tensorOf(DType dtype, const Extents& shape, const std::vector<double>& values);

/// The elements in row-major order.
template <class T = double>
std::vector<T> valuesOf(const Tensor& tensor) {
  std::vector<T> values;
  values.reserve(static_cast<size_t>(tensor.size()));
  for (Index i = 0; i < tensor.size(); ++i) values.push_back(tensor.element<T>(i));
  return values;
}

/// Calls `visit` with every coordinate of `shape`, in row-major order.
void forEachCoordinate(const Extents& shape, const std::function<void(const Extents&)>& visit);

/// The row-major position of a coordinate, for `Tensor::element`.
Index positionOf(const Extents& shape, const Extents& coordinate);

/// Empty if dtype and shape match and each element is within `tolerance * max(1, |expected|)`; else
/// the first difference. NaN matches NaN, and integers are compared exactly.
std::string difference(const Tensor& actual, const Tensor& expected, double tolerance = 0);

/// "shape: the message" for the `Error` that `action` throws, or "no error".
std::string errorOf(const std::function<void()>& action);

/// `infer` on types alone, printed: "float32[n, 3]", with "; " between outputs.
std::string inferred(const Op& op, const std::vector<Operand>& operands);

}  // namespace stridewise::testing
