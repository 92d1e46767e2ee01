#pragma once

#include <cstdint>
#include <vector>

#include "base/index.h"

namespace stridewise::kernels {

struct Suppression {
  /// Boxes are a centre and two sizes; otherwise two opposite corners.
  bool centred = false;
  /// A box goes if its intersection over union with a kept one is above this.
  float overlapLimit = 0;
  /// Only scores above this count, if `hasScoreLimit`. NaN never does.
  float scoreLimit = 0;
  bool hasScoreLimit = false;
  int64_t mostKept = 0;
};

/// Greedy non-maximum suppression over `count` rows of four floats. Appends the positions of the
/// boxes that it keeps, best first and ties by lower position. With `classes`, a box suppresses
/// only those of its own class.
void suppressOverlaps(std::vector<int32_t>& kept, const float* boxes, const float* scores,
                      const int32_t* classes, Index count, const Suppression& rules);

}  // namespace stridewise::kernels
