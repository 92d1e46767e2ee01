#pragma once

#include <cstdint>
#include <optional>

#include "shape/dim.h"

namespace stridewise {

/// The positions `start`, `start + step`, ... of one axis.
struct SliceRange {
  /// Meaningful only when `length` is known and positive.
  Dim start;
  int64_t step = 1;
  Dim length;
};

/// What a backward slice does when it starts before the first element.
enum class EarlyStart : uint8_t {
  GivesNothing,  ///< Python
  GivesFirst,    ///< ONNX
};

/// Applies `start:stop:step` to an axis of `size`. Negative bounds count from the end, and bounds
/// clamp. `step` is not zero.
SliceRange resolveSlice(const Dim& size, const std::optional<Dim>& start,
                        const std::optional<Dim>& stop, int64_t step,
                        EarlyStart earlyStart = EarlyStart::GivesNothing);

}  // namespace stridewise
