#include "kernels/attention/rotary.h"

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {

void RowRotation::apply(const float* x, const float* cosines, const float* sines,
                        float* out) const {
  const Tag<float> tag;
  const Index step = interleaved ? 2 : 1;
  const Index gap = interleaved ? 1 : pairs;
  Index i = 0;
  HWY_UNROLL(1)
  for (; i + 4 <= pairs; i += 4) {
    Floats a = hn::LoadU(tag, x + i * step);
    Floats b = hn::LoadU(tag, x + i * step + (interleaved ? 4 : gap));
    if (interleaved) hn::LoadInterleaved2(tag, x + 2 * i, a, b);
    const Floats first =
        hn::Sub(hn::Mul(a, hn::LoadU(tag, cosines + i)), hn::Mul(b, hn::LoadU(tag, sines + i)));
    const Floats second = hn::Add(hn::Mul(b, hn::LoadU(tag, cosines + secondAngles + i)),
                                  hn::Mul(a, hn::LoadU(tag, sines + secondAngles + i)));
    if (interleaved) {
      hn::StoreInterleaved2(first, second, tag, out + 2 * i);
    } else {
      hn::StoreU(first, tag, out + i);
      hn::StoreU(second, tag, out + gap + i);
    }
  }
  STRIDEWISE_PLAIN_LOOP
  for (; i < pairs; ++i) {
    const float a = x[i * step];
    const float b = x[i * step + gap];
    out[i * step] = a * cosines[i] - b * sines[i];
    out[i * step + gap] = b * cosines[secondAngles + i] + a * sines[secondAngles + i];
  }
}

}  // namespace stridewise::kernels
