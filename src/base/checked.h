#pragma once

#include <cstdint>

#include "base/error.h"

// Arithmetic on sizes that come from outside. Overflow is a `Memory` error.
namespace stridewise {

inline int64_t checkedAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) {
    fail(ErrorCode::Memory, "the size ", a, " + ", b, " overflows");
  }
  return sum;
}

inline int64_t checkedSubtract(int64_t a, int64_t b) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(a, b, &difference)) {
    fail(ErrorCode::Memory, "the size ", a, " - ", b, " overflows");
  }
  return difference;
}

inline int64_t checkedMultiply(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    fail(ErrorCode::Memory, "the size ", a, " * ", b, " overflows");
  }
  return product;
}

}  // namespace stridewise
