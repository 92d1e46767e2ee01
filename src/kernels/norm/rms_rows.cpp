#include "kernels/norm/rms_rows.h"

#include <cmath>

#include "kernels/simd/vector_math.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

/// For a length that is a multiple of 8.
HWY_NOINLINE void normalizeRowByRms(const float* x, Index length, const float* scale,
                                    double epsilon, float* out) {
  const Tag<float> tag;
  Floats low = hn::Zero(tag);
  Floats high = low;
  HWY_UNROLL(1)
  for (Index i = 0; i < length; i += 8) {
    low = hn::MulAdd(hn::LoadU(tag, x + i), hn::LoadU(tag, x + i), low);
    high = hn::MulAdd(hn::LoadU(tag, x + i + 4), hn::LoadU(tag, x + i + 4), high);
  }
  const double mean = hn::ReduceSum(tag, hn::Add(low, high)) / static_cast<double>(length);
  const Floats inverse = splat(static_cast<float>(1 / std::sqrt(mean + epsilon)));
  HWY_UNROLL(1)
  for (Index i = 0; i < length; i += 4) {
    hn::StoreU(hn::Mul(hn::Mul(hn::LoadU(tag, x + i), inverse), hn::LoadU(tag, scale + i)), tag,
               out + i);
  }
}

}  // namespace

void normalizeRowsByRms(const float* x, Index rows, Index length, const float* scale,
                        double epsilon, float* out) {
  parallelFor(rows, int64_t{12} * length, [&](Index begin, Index end, int) {
    STRIDEWISE_PLAIN_LOOP
    for (Index row = begin; row < end; ++row) {
      normalizeRowByRms(x + row * length, length, scale, epsilon, out + row * length);
    }
  });
}

}  // namespace stridewise::kernels
