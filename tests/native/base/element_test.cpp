#include "base/element.h"

#include <cmath>

#include "base/small_vector.h"
#include "support/testing.h"

namespace stridewise::testing {

TEST_CASE("float16 keeps every value, and rounds halfway cases to even", "[base]") {
  int wrong = 0;
  for (uint16_t bits = 0; bits < 0x7bff; ++bits) {
    const double value = Float16{bits}.toFloat();
    const double halfway = (value + Float16{static_cast<uint16_t>(bits + 1)}.toFloat()) / 2;
    const bool right = Float16::from(-value).bits == (bits | 0x8000) &&
                       Float16::from(halfway).bits == bits + (bits & 1) &&
                       Float16::from(std::nextafter(halfway, 1e9)).bits == bits + 1;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(Float16::from(65519.9).toFloat() == 65504);
  CHECK(std::isinf(Float16::from(65520).toFloat()));
  CHECK(std::isnan(Float16::from(NAN).toFloat()));
}

TEST_CASE("floats become integers by truncating and saturating", "[base]") {
  CHECK(convertElement<int8_t>(-1.9F) == -1);
  CHECK(convertElement<uint8_t>(-1.9F) == 0);
  CHECK(convertElement<uint8_t>(300.0F) == 255);
  CHECK(convertElement<int32_t>(NAN) == 0);
  CHECK(convertElement<int64_t>(1e30) == std::numeric_limits<int64_t>::max());
  CHECK(convertElement<int64_t>(-INFINITY) == std::numeric_limits<int64_t>::min());
}

TEST_CASE("dtypes promote as NumPy's, but an integer yields to any float", "[base]") {
  CHECK(promote(DType::Bool, DType::UInt8) == DType::UInt8);
  CHECK(promote(DType::UInt8, DType::Int8) == DType::Int16);
  CHECK(promote(DType::UInt16, DType::Int64) == DType::Int64);
  CHECK(promote(DType::UInt64, DType::Int8) == DType::Float64);
  CHECK(promote(DType::Int64, DType::Float16) == DType::Float16);
}

TEST_CASE("a small vector keeps its elements when it outgrows its inline room", "[base]") {
  SmallVector<std::string, 2> words{"a", "c"};
  words.insertAt(1, "b");
  words.push_back(words[0]);
  SmallVector<std::string, 2> moved = std::move(words);
  moved.eraseAt(0);
  words = moved;
  CHECK(text(words) == "[b, c, a]");
  CHECK(words == moved);
}

}  // namespace stridewise::testing
