#include "kernels/random/random_stream.h"

#include <cmath>

#include "kernels/simd/simd.h"

namespace stridewise::kernels {

uint64_t RandomStream::next() {
  uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

double RandomStream::unit(int bits) {
  return static_cast<double>(static_cast<int64_t>(next() >> (64 - bits) << (53 - bits))) * 0x1p-53;
}

void RandomStream::fillUniform(double* out, Index count, double offset, double scale, int bits) {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; ++i) out[i] = offset + scale * unit(bits);
}

// Marsaglia's polar method: a point in the unit disc gives two numbers.
void RandomStream::fillNormal(double* out, Index count, double mean, double deviation) {
  for (Index i = 0; i < count;) {
    const double x = 2 * unit() - 1;
    const double y = 2 * unit() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double stretch = deviation * std::sqrt(-2 * std::log(square) / square);
    out[i++] = mean + x * stretch;
    if (i < count) out[i++] = mean + y * stretch;
  }
}

}  // namespace stridewise::kernels
