#include "ops/image/image.h"

#include "kernels/copy/copy.h"
#include "tensor/walk.h"

namespace stridewise {
namespace {

using kernels::ChannelMap;

constexpr uint8_t kAlphaChannel = 3;

void checkChannelMaps(const kernels::ChannelMaps& maps) {
  const uint8_t lastSource = maps.size() == 1 ? ChannelMap::kLuma : kAlphaChannel;
  if (maps.empty() || maps.size() > 4 ||
      std::ranges::any_of(maps, [&](const ChannelMap& map) { return map.source > lastSource; })) {
    fail(ErrorCode::Value, "the channels must be grey, or 1 to 4 of red, green, blue and alpha");
  }
}

/// A map from RGBA, as one from the channels that the image has.
ChannelMap mapForChannels(ChannelMap map, Index channels) {
  if (map.source != kAlphaChannel) {
    if (channels < 3) map.source = 0;
    return map;
  }
  if (channels % 2 == 1) return {0, 0, 255 * map.factor + map.offset};
  map.source = static_cast<uint8_t>(channels - 1);
  return map;
}

}  // namespace

Types FromImage::infer(Operands in) const {
  checkChannelMaps(maps);
  requireDType(in[0], DType::UInt8, "the image");
  Dims image = in[0].ranked ? in[0].dims : Type::ofRank(DType::UInt8, 4).dims;
  if (image.size() == 2) image.push_back(1);
  if (image.size() == 3) image.insertAt(0, 1);
  if (image.size() != 4 || image[3].bounds().min > 4 || image[3].is(0)) {
    fail(ErrorCode::Shape,
         "the image must be [height, width] or [height, width, 1 to 4 channels], "
         "or a batch of those, not ",
         in[0].dims);
  }
  image.pop_back();
  image.insertAt(channelsLast ? 3 : 1, static_cast<int64_t>(maps.size()));
  return {Type{DType::Float32, image}};
}

void FromImage::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Tensor image = kernels::contiguous(in[0]);
  const Index channels = image.rank() == 2 ? 1 : image.shape().back();
  const Index pixels = image.size() / result.dim(0) / channels;
  kernels::ChannelMaps actual;
  for (const ChannelMap& map : maps) actual.push_back(mapForChannels(map, channels));
  for (Index i = 0; i < result.dim(0); ++i) {
    kernels::unpackPixels(result.data<float>() + i * result.stride(0),
                          image.data<uint8_t>() + i * pixels * channels, pixels, channels, actual,
                          !channelsLast);
  }
}

Types ToImage::infer(Operands in) const {
  checkChannelMaps(maps);
  Type image = mergeShapes(
      in[0], {DType::UInt8, {Dim::unknown(), Dim::unknown(), static_cast<int64_t>(maps.size())}});
  image.dtype = DType::UInt8;
  image.dims.pop_back();
  if (in.has(1)) checkBroadcastsTo(in[1], image);
  image.dims.push_back(4);
  return {image};
}

void ToImage::run(Inputs in, Outputs& out) const {
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Extents shape{result.dim(0), result.dim(1)};
  const auto planeOf = [&](const Tensor& x, Index channel) {
    return x.view(shape, {x.stride(0), x.stride(1)}, channel * x.stride(2));
  };
  Walk walk(shape);
  walk.add(planeOf(result, 0));
  SmallVector<kernels::ChannelRow, 5> channels;
  uint32_t blank = 0xff000000;
  const auto addChannel = [&](const Tensor& plane, const ChannelMap& map) {
    const uint32_t spread = map.source == ChannelMap::kLuma ? 0x010101 : 1U << (8 * map.source);
    walk.add(plane);
    channels.push_back({nullptr, plane.dtype(), 0, map.factor, map.offset, spread});
    if (map.source == kAlphaChannel) blank = 0;
  };
  for (size_t c = 0; c < maps.size(); ++c) {
    if (maps[c].source != kAlphaChannel || !in.has(1)) addChannel(planeOf(in[0], c), maps[c]);
  }
  if (in.has(1)) addChannel(in[1], {kAlphaChannel, isInteger(in[1].dtype()) ? 1.0F : 255.0F, 0});

  walk.collapse();
  const Walk::Axis row = walk.takeInner();
  walk.forEach([&](const Walk::Pointers& at) {
    for (size_t c = 0; c < channels.size(); ++c) {
      channels[c].data = at[c + 1];
      channels[c].stride = row.stride[c + 1];
    }
    kernels::packPixels(reinterpret_cast<uint32_t*>(at[0]), row.size, blank,
                        {channels.data(), channels.size()});
  });
}

}  // namespace stridewise
