#include "kernels/conv/conv_winograd_rules.h"

#include <algorithm>
#include <array>

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

template <size_t kCount>
using Column = std::array<Floats, kCount>;

HWY_INLINE Floats times(float factor, Floats x) { return splat(factor) * x; }

HWY_INLINE Column<1> oneTapCopy(const Column<1>& x) { return x; }

// Three taps: polynomials are evaluated at 0, 1, -1 and infinity.

HWY_INLINE Column<4> threeTapPixels(const Column<4>& d) {
  return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[3] - d[1]};
}

HWY_INLINE Column<4> threeTapWeights(const Column<3>& g) {
  const Floats even = times(0.5F, g[0] + g[2]);
  const Floats odd = times(0.5F, g[1]);
  return {g[0], even + odd, even - odd, g[2]};
}

HWY_INLINE Column<2> threeTapOutputs(const Column<4>& m) {
  return {m[0] + m[1] + m[2], m[1] - m[2] + m[3]};
}

// Five taps: at 0, ±near, ±far and infinity. Points that are nearly reciprocal lose the least to
// rounding, and these have exact powers.
constexpr float kNear = 0.625F;
constexpr float kFar = 1.5F;
constexpr float kNear2 = kNear * kNear;
constexpr float kFar2 = kFar * kFar;

HWY_INLINE Column<6> fiveTapPixels(const Column<6>& d) {
  const Floats nearEven = d[4] - times(kFar2, d[2]);
  const Floats nearOdd = times(kNear, d[3] - times(kFar2, d[1]));
  const Floats farEven = d[4] - times(kNear2, d[2]);
  const Floats farOdd = times(kFar, d[3] - times(kNear2, d[1]));
  const auto end = [&](size_t i) {
    return times(kNear2 * kFar2, d[i]) - times(kNear2 + kFar2, d[i + 2]) + d[i + 4];
  };
  return {end(0),           nearEven + nearOdd, nearEven - nearOdd,
          farEven + farOdd, farEven - farOdd,   end(1)};
}

HWY_INLINE Column<6> fiveTapWeights(const Column<5>& g) {
  const auto atBothSigns = [&](float point, float scale) {
    const float square = point * point;
    const Floats even = times(scale, g[0] + times(square, g[2] + times(square, g[4])));
    const Floats odd = times(scale * point, g[1] + times(square, g[3]));
    return Column<2>{even + odd, even - odd};
  };
  const Column<2> near = atBothSigns(kNear, 1 / (2 * kNear2 * (kNear2 - kFar2)));
  const Column<2> far = atBothSigns(kFar, 1 / (2 * kFar2 * (kFar2 - kNear2)));
  return {times(1 / (kNear2 * kFar2), g[0]), near[0], near[1], far[0], far[1], g[4]};
}

HWY_INLINE Column<2> fiveTapOutputs(const Column<6>& m) {
  return {m[0] + (m[1] + m[2]) + (m[3] + m[4]),
          times(kNear, m[1] - m[2]) + times(kFar, m[3] - m[4]) + m[5]};
}

template <size_t kInputs, auto kCombine>
void transformLines(const LineTransform& given) {
  const Tag<float> tag;
  const LineTransform lines = given;
  for (Index repeat = 0; repeat < lines.repeats; ++repeat) {
    HWY_UNROLL(1)
    for (Index next = 0; next < lines.length; next += 4) {
      const Index i = std::min(next, lines.length - 4);  // The last vector may overlap.
      const float* in = lines.in + repeat * lines.inStep + i;
      float* out = lines.out + repeat * lines.outStep + i;
      Column<kInputs> column;
      for (Index line = 0; line < std::ssize(column); ++line) {
        column[line] = hn::LoadU(tag, in + line * lines.inStride);
      }
      const auto combined = kCombine(column);
      for (Index line = 0; line < std::ssize(combined); ++line) {
        hn::StoreU(combined[line], tag, out + line * lines.outStride);
      }
    }
  }
}

constexpr WinogradRule::Transform kCopyLine = transformLines<1, oneTapCopy>;
constexpr std::array kWinogradRules{
    WinogradRule{1, 1, kCopyLine, kCopyLine, kCopyLine},
    WinogradRule{2, 4, transformLines<4, threeTapPixels>, transformLines<3, threeTapWeights>,
                 transformLines<4, threeTapOutputs>},
    WinogradRule{2, 6, transformLines<6, fiveTapPixels>, transformLines<5, fiveTapWeights>,
                 transformLines<6, fiveTapOutputs>},
};

}  // namespace

const WinogradRule* winogradRule(Index taps) {
  return taps <= 5 && taps % 2 == 1 ? &kWinogradRules[taps / 2] : nullptr;
}

}  // namespace stridewise::kernels
