#pragma once

#include <array>
#include <cstddef>

#include "kernels/matmul/packed_weights.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/vector_math.h"

// One row of a panel, in registers.
namespace stridewise::kernels {

template <class T>
using PanelRow = std::array<Vec<T>, 4>;

template <class T>
HWY_INLINE PanelRow<T> loadPanelRow(const void* from) {
  const auto* values = static_cast<const T*>(from);
  const Tag<T> tag;
  return {hn::LoadU(tag, values), hn::LoadU(tag, values + kLanes<T>),
          hn::LoadU(tag, values + 2 * kLanes<T>), hn::LoadU(tag, values + 3 * kLanes<T>)};
}

template <class T>
HWY_INLINE void storePanelRow(const PanelRow<T>& row, T* to) {
  for (size_t i = 0; i < 4; ++i) hn::StoreU(row[i], Tag<T>(), to + 4 * i);
}

template <class T>
HWY_INLINE PanelRow<T> zeroPanelRow() {
  const auto zero = hn::Zero(Tag<T>());
  return {zero, zero, zero, zero};
}

/// What `widenHalves` leaves a finite float16 to be multiplied by. It rebiases the exponent.
inline constexpr float kHalfBias = 0x1p112F;

/// Hides that a vector is a constant, which LLVM would otherwise have V8 build again in each step
/// of a loop.
template <class V>
HWY_INLINE V keepInRegister(V v) {
  return keepAsTree(v);
}

HWY_INLINE Vec<int32_t> halfFieldMask() {
  return keepInRegister(hn::Set(Tag<int32_t>(), ~0x70000000));
}

/// Moves the fields of 16 bfloat16 or finite float16 values to their places in a float32.
template <bool kIsBFloat>
HWY_INLINE PanelRow<float> widenHalves(const std::byte* from, Vec<int32_t> mask) {
  const Tag<uint16_t> halves;
  const Tag<int32_t> wide;
  PanelRow<float> row;
  for (size_t i = 0; i < 4; ++i) {
    const auto eight = hn::LoadU(halves, reinterpret_cast<const uint16_t*>(from) + i / 2 * 8);
    auto bits =
        hn::BitCast(wide, i % 2 == 0 ? hn::InterleaveLower(halves, hn::Zero(halves), eight)
                                     : hn::InterleaveUpper(halves, hn::Zero(halves), eight));
    if (!kIsBFloat) bits = hn::And(hn::ShiftRight<3>(bits), mask);
    row[i] = hn::BitCast(Tag<float>(), bits);
  }
  return row;
}

}  // namespace stridewise::kernels
