#pragma once

#include <cstdint>

namespace stridewise {

/// What an operator does with a plain number beside integers, and so whether it must fit them.
enum class NumberUse : uint8_t {
  Element,     ///< It must fit.
  Compared,    ///< Only its order among them matters.
  AsFloat,     ///< The operator computes in floats.
  LowerBound,  ///< It may lie below all of them.
  UpperBound,  ///< It may lie above all of them.
};

}  // namespace stridewise
