#pragma once

#include <cstddef>

#include "base/dtype.h"
#include "base/index.h"

namespace stridewise::kernels {

/// Elementwise loops take whole groups of this many elements, so none of them needs a tail.
inline constexpr Index kGroup = 16;
inline constexpr size_t kMaxGroupBytes = kGroup * sizeof(double);

/// Contiguous elements, or one value that stands for all of them.
struct Stream {
  const std::byte* data = nullptr;
  /// 1, or 0 if `data` holds a group of copies.
  Index stride = 1;

  bool repeats() const { return stride == 0; }
  /// From `bytes` on. An absent or repeating stream stays as it is.
  Stream skipping(size_t bytes) const {
    return data == nullptr || repeats() ? *this : Stream{data + bytes};
  }
};

/// Fills `group` with copies of one element.
Stream repeated(std::byte* group, const std::byte* element, size_t itemSize);

struct RowInputs {
  Stream a;
  Stream b;
  float alpha = 0;
  float beta = 0;
};

/// The float32 functions that `runLightSteps` knows. `SubFrom` and `DivInto` swap their arguments.
enum class LightOp : uint8_t {
  None,
  Neg,
  Abs,
  Relu,
  Sqrt,
  Square,
  Add,
  Mul,
  Sub,
  SubFrom,
  Div,
  DivInto,
  Max,
  Min
};

/// A function of one or two elements over a row, and the dtypes that it works in.
struct RowKernel {
  /// `count` is a positive multiple of `kGroup`.
  using Loop = void (*)(void* out, const RowInputs& in, Index count);

  /// Null for a function that changes nothing in this dtype.
  Loop loop = nullptr;
  DType a = DType::Float32;
  DType b = DType::Float32;
  DType result = DType::Float32;
  LightOp light = LightOp::None;

  /// For any `count`. `out` may be an input, but overlaps none in any other way.
  [[gnu::always_inline]] void run(std::byte* out, const RowInputs& in, Index count) const {
    if (count % kGroup != 0) {
      runRagged(out, in, count);
    } else if (count > 0) {
      loop(out, in, count);
    }
  }

  /// As `run`, shared between threads if the row is long.
  void runShared(std::byte* out, const RowInputs& in, Index count) const;

  /// Of one element, as `parallelFor` counts.
  int64_t cost() const { return light == LightOp::None ? 20 : 8; }

  void runRagged(std::byte* out, const RowInputs& in, Index count) const;
};

}  // namespace stridewise::kernels
