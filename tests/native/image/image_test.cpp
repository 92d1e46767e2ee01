#include "ops/image/image.h"

#include <cmath>

#include "support/testing.h"

namespace stridewise::testing {
namespace {

using kernels::ChannelMap;
using kernels::ChannelMaps;

double naiveChannel(const Tensor& image, Index pixel, uint8_t source) {
  const Index channels = image.shape().back();
  const auto read = [&](Index c) { return image.element<double>(pixel * channels + c); };
  if (source == 3) return channels % 2 == 0 ? read(channels - 1) : 255;
  if (channels < 3) return read(0);
  return source == ChannelMap::kLuma ? 0.299 * read(0) + 0.587 * read(1) + 0.114 * read(2)
                                     : read(source);
}

TEST_CASE("fromImage is right for every channel count, layout and length", "[image]") {
  Random random(1);
  for (Index trial = 0; trial < 400; ++trial) {
    const Index width = trial < 390 ? trial % 39 : 1000 + 10 * (trial - 390);
    const Tensor image = random.tensor(DType::UInt8, {2, 1, width, random.between(1, 4)}, 0, 255);
    FromImage op{random.chance(), ChannelMaps(random.between(1, 4))};
    for (ChannelMap& map : op.maps) {
      map = {static_cast<uint8_t>(random.between(0, op.maps.size() == 1 ? 4 : 3)),
             static_cast<float>(random.uniform(0, 0.01)),
             static_cast<float>(random.uniform(-1, 1))};
    }
    std::vector<double> expected;
    for (Index pixel = 0; pixel < 2 * width; ++pixel) {
      for (const ChannelMap& map : op.maps)
        expected.push_back(naiveChannel(image, pixel, map.source) * map.factor + map.offset);
    }
    const Tensor result = evaluate(op, {random.chance() ? image : random.relayout(image)});
    CAPTURE(trial);
    REQUIRE(difference(op.channelsLast ? result : result.permuted({0, 2, 3, 1}),
                       tensorOf(DType::Float32, {2, 1, width, static_cast<Index>(op.maps.size())},
                                expected),
                       1e-6) == "");
  }
}

TEST_CASE("toImage scales, clamps and rounds any dtype and layout", "[image]") {
  Random random(2);
  const std::array<ChannelMaps, 4> orders{
      ChannelMaps{{ChannelMap::kLuma, 1.5, 3}}, ChannelMaps{{3}},
      ChannelMaps{{2, 0.5}, {1, 2}, {0, 1, -9}}, ChannelMaps{{0}, {1}, {2}, {3}}};
  for (Index trial = 0; trial < 300; ++trial) {
    const ToImage op{random.pick(orders)};
    const auto channels = static_cast<Index>(op.maps.size());
    const Extents shape{random.between(1, 2), trial < 295 ? trial % 30 : 1030};
    const Tensor x = random.tensor(trial % 2 == 0 ? DType::UInt8 : random.pick(kAllDTypes),
                                   {shape[0], shape[1], channels}, -20, 300);
    const Tensor mask = random.chance() ? random.tensor(DType::Bool, shape) : Tensor();
    std::vector<double> expected;
    for (Index pixel = 0; pixel < shape[0] * shape[1]; ++pixel) {
      std::array<double, 4> rgba{0, 0, 0, 255};
      for (Index c = 0; c < channels; ++c) {
        const ChannelMap& map = op.maps[c];
        const double level =
            std::nearbyint(x.element<float>(pixel * channels + c) * map.factor + map.offset);
        if (map.source == ChannelMap::kLuma) {
          std::fill_n(rgba.begin(), 3, level);
        } else {
          rgba[map.source] = level;
        }
      }
      if (mask) rgba[3] = 255 * mask.element<double>(pixel);
      expected.insert(expected.end(), rgba.begin(), rgba.end());
    }
    CAPTURE(trial);
    REQUIRE(difference(evaluate(op, {random.chance() ? x : random.relayout(x), mask}),
                       tensorOf(DType::UInt8, {shape[0], shape[1], 4}, expected)) == "");
  }
}

}  // namespace
}  // namespace stridewise::testing
