#include "base/float16.h"

#include <bit>
#include <cmath>

namespace stridewise {

Float16 Float16::from(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  uint64_t bits = 0;
  if (std::isnan(value)) {
    bits = 0x7e00;
  } else if (magnitude >= 65520.0) {
    bits = 0x7c00;
  } else if (magnitude < 0x1p-14) {
    bits = static_cast<uint64_t>(std::nearbyint(magnitude * 0x1p24));
  } else {
    constexpr int kDropped = 52 - 10;
    const auto wide = std::bit_cast<uint64_t>(magnitude);
    const uint64_t halfToEven = (uint64_t{1} << (kDropped - 1)) - 1 + ((wide >> kDropped) & 1);
    bits = ((wide + halfToEven) >> kDropped) - (uint64_t{1023 - 15} << 10);
  }
  return {static_cast<uint16_t>(sign | bits)};
}

float Float16::toFloat() const {
  const uint32_t sign = (bits & 0x8000U) << 16;
  const uint32_t shifted = (bits & 0x7fffU) << 13;
  if ((bits & 0x7c00U) == 0x7c00U) return std::bit_cast<float>(sign | 0x7f800000U | shifted);
  // The product rebiases the exponent and normalises subnormals.
  return std::bit_cast<float>(sign | shifted) * 0x1p112F;
}

}  // namespace stridewise
