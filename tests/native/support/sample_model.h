#pragma once

#include <string>

namespace stridewise::testing {

inline constexpr int kSampleModelWidth = 600;

/// An ONNX file with a large weight, a typed one, attributes and a branch that captures a value. It
/// takes `x`, float32[n, 2], and `flag`, a bool, and gives `y`, float32[n, kSampleModelWidth]: x
/// times a matrix of ones, with the rows reversed if `flag` is set.
std::string sampleModel();

}  // namespace stridewise::testing
