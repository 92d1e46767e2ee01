#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// ONNX's operator. Inputs: boxes [batch, n, 4], scores [batch, classes, n], and optionally the
/// most boxes to keep of each class (default 0), the overlap limit (default 0) and the score limit.
/// Each row of the result is a batch, a class and a box.
///
/// Boxes [n, 4] take scores [n], and optionally a sixth input with the integer class of each box.
/// The result is then the positions of the boxes kept, best first.
struct NonMaxSuppression {
  static constexpr std::string_view kName = "NonMaxSuppression";
  bool centerPointBox = false;
  DType indexDType = DType::Int64;

  auto attributes() { return std::tie(centerPointBox, indexDType); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
