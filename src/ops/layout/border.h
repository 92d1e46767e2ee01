#pragma once

#include "tensor/tensor.h"

namespace stridewise {

/// How an axis continues past its ends.
enum class BorderMode : uint8_t {
  Constant,
  Edge,       ///< a a | a b c | c c
  Reflect,    ///< c b | a b c | b a
  Symmetric,  ///< b a | a b c | c b
  Wrap,       ///< b c | a b c | a b
};

/// Copies `source` into `target` from the coordinate `before` on, and fills what lies around it.
/// `constant` is a scalar of their dtype for that mode; in any other, `source` is empty only if
/// `target` is.
void copyWithBorder(const Tensor& target, const Tensor& source, const Extents& before,
                    BorderMode mode, const Tensor& constant = {});

}  // namespace stridewise
