#include "kernels/attention/linear_attention.h"

#include <algorithm>

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

/// row = row × kept + other × factor
HWY_NOINLINE void blendRows(float* row, float kept, const float* other, float factor, Index count) {
  const Tag<float> tag;
  Index i = 0;
  HWY_UNROLL(1)
  for (; i + 4 <= count; i += 4) {
    hn::StoreU(hn::MulAdd(hn::LoadU(tag, other + i), splat(factor),
                          hn::Mul(hn::LoadU(tag, row + i), splat(kept))),
               tag, row + i);
  }
  STRIDEWISE_PLAIN_LOOP
  for (; i < count; ++i) row[i] = row[i] * kept + other[i] * factor;
}

}  // namespace

void LinearMemory::decay(const float* factors, Index step) const {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < depth; ++i) {
    blendRows(state + i * columns, factors[i * step], state + i * columns, 0, columns);
  }
}

void LinearMemory::read(const float* key, float scale, float* out) const {
  std::fill_n(out, columns, 0.0F);
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < depth; ++i) blendRows(out, 1, state + i * columns, scale * key[i], columns);
}

void LinearMemory::write(const float* key, const float* value) const {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < depth; ++i) blendRows(state + i * columns, 1, value, key[i], columns);
}

}  // namespace stridewise::kernels
