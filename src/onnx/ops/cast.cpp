#include "ops/elementwise/cast.h"

#include "onnx/import/adapter.h"

namespace stridewise::onnx {
namespace {

/// These steer only casts to 8-bit floats, which we lack.
void ignoreFloat8Attributes(OnnxNode& node) {
  if (node.opset() >= 19) node.ignore("saturate");
  if (node.opset() >= 24) node.ignore("round_mode");
}

void lowerCast(OnnxNode& node) {
  ignoreFloat8Attributes(node);
  node.become(Cast{node.require<DType>("to")});
}

void lowerCastLike(OnnxNode& node) {
  ignoreFloat8Attributes(node);
  node.become(Cast{});
}

constexpr auto kCastAdapters = std::to_array<Adapter>({
    {"Cast", 6, 1, 1, lowerCast},
    {"CastLike", 15, 2, 1, lowerCastLike},
    {"Identity", 1, 1, 1, lowerTo<Identity>},
});

}  // namespace

Adapters castAdapters() { return kCastAdapters; }

}  // namespace stridewise::onnx
