#include "kernels/copy/convert.h"

#include <cmath>
#include <cstring>

#include "ops/elementwise/cast.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

Tensor convertedOneByOne(const Tensor& source, DType dtype) {
  Tensor result = Tensor::empty(dtype, source.shape());
  visitDType(dtype, [&]<class T>() {
    for (Index i = 0; i < source.size(); ++i) result.data<T>()[i] = source.element<T>(i);
  });
  return result;
}

TEST_CASE("every pair of dtypes converts rows as it converts elements", "[convert]") {
  std::vector<double> values{NAN,   0,    0.5,     0.999, 1,    2.5,
                             1e-40, 6e-8, 65519.9, 65520, 1e30, INFINITY};
  for (const int bits : {7, 8, 15, 16, 24, 31, 32, 53, 63, 64}) {
    for (const int offset : {-1, 0, 1}) values.push_back(std::ldexp(1.0, bits) + offset);
  }
  for (const double value : std::vector(values)) values.push_back(-value);
  Random random(1);
  for (const DType from : kAllDTypes) {
    const Tensor all = tensorOf(from, {static_cast<Index>(values.size())}, values);
    for (const DType to : kAllDTypes) {
      CAPTURE(text(from), text(to));
      for (Index start = 0; start < 5; ++start) {
        const Tensor x = all.narrowed(0, start, all.size() - start);
        REQUIRE(difference(kernels::converted(x, to), convertedOneByOne(x, to)) == "");
      }
      const Tensor x = random.relayout(random.tensor(from, random.shape(3, 1, 6)));
      REQUIRE(difference(evaluate(Cast{to}, {x}), convertedOneByOne(x, to)) == "");
      const Tensor row = random.relayout(random.tensor(from, {1030}));
      REQUIRE(difference(kernels::converted(row, to), convertedOneByOne(row, to)) == "");
    }
  }
}

TEST_CASE("float16 vectors match the scalar conversion at every value and tie", "[convert]") {
  const Tensor halves = Tensor::empty(DType::Float16, {1 << 16});
  for (Index i = 0; i < halves.size(); ++i) halves.data<Float16>()[i] = {static_cast<uint16_t>(i)};
  const Tensor floats = kernels::converted(halves, DType::Float32);
  REQUIRE(difference(floats, convertedOneByOne(halves, DType::Float32)) == "");

  std::vector<float> nearTies;
  for (Index i = 0; i + 1 < floats.size(); ++i) {
    const float tie = (floats.data<float>()[i] + floats.data<float>()[i + 1]) / 2;
    nearTies.insert(nearTies.end(), {std::nextafter(tie, 0.0F), tie, std::nextafter(tie, tie * 2)});
  }
  const Tensor x = Tensor::of({static_cast<Index>(nearTies.size())}, nearTies);
  REQUIRE(std::memcmp(kernels::converted(x, DType::Float16).bytes(),
                      convertedOneByOne(x, DType::Float16).bytes(), nearTies.size() * 2) == 0);
}

TEST_CASE("any non-zero byte of a bool converts to one", "[convert]") {
  const Tensor bytes = tensorOf(DType::UInt8, {5}, {0, 1, 2, 128, 255});
  for (const DType to : {DType::Int8, DType::Int32, DType::Float32, DType::Float64}) {
    CHECK(valuesOf(kernels::converted(bytes.reinterpreted(DType::Bool), to)) ==
          std::vector<double>{0, 1, 1, 1, 1});
  }
}

}  // namespace
}  // namespace stridewise::testing
