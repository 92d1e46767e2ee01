#include "ops/elementwise/cast.h"

#include "onnx/format/types.h"
#include "onnx/import/adapter.h"

namespace stridewise::onnx {
namespace {

/// These steer only casts to 8-bit floats, which only weights may have.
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
  if (const auto narrow = node.narrowTypeOf(1)) refuseNarrowType(*narrow);
  node.become(Cast{});
}

/// The same bits as another dtype of their width.
struct BitCast {
  static constexpr std::string_view kName = "BitCast";
  DType to;

  auto attributes() { return std::tie(to); }
  Types infer(Operands in) const {
    if (itemSize(in[0].dtype) != itemSize(to)) {
      fail(ErrorCode::DType, in[0].dtype, " and ", to, " differ in width");
    }
    return {in[0].withDType(to)};
  }
  void run(Inputs in, Outputs& out) const { out.set(0, in[0].reinterpreted(to)); }
  static bool keepsNarrow(size_t /*i*/) { return true; }
};

void lowerBitCast(OnnxNode& node) { node.become(BitCast{node.require<DType>("to")}); }

constexpr auto kCastAdapters = std::to_array<Adapter>({
    {"BitCast", 26, 1, 1, lowerBitCast},
    {"Cast", 6, 1, 1, lowerCast},
    {"CastLike", 15, 2, 1, lowerCastLike},
    {"Identity", 1, 1, 1, lowerTo<Identity>},
});

}  // namespace

Adapters castAdapters() { return kCastAdapters; }

}  // namespace stridewise::onnx
