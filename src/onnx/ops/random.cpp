#include "ops/random/random.h"

#include "onnx/import/adapter.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/shape_of.h"

// None is an expansion: one that waits until it runs would start its stream over each time.
namespace stridewise::onnx {
namespace {

/// Its shape and default dtype are those of its input, if it has one.
void becomeRandom(OnnxNode& node, Random::Distribution distribution, double offset, double scale) {
  const std::optional<DType> dtype = node.find<DType>("dtype");
  const ValueId like = node.input(0);
  const ValueId shape =
      like == kNoValue ? node.constant(node.require<Ints>("shape")) : node.emit(ShapeOf{}, {like});
  node.become(
      Random{distribution, offset, scale, dtype.value_or(DType::Float32), node.find<float>("seed")},
      {shape, dtype ? kNoValue : like});
}

void lowerRandomUniform(OnnxNode& node) {
  const double low = node.get<float>("low", 0);
  becomeRandom(node, Random::Distribution::Uniform, low, node.get<float>("high", 1) - low);
}

void lowerRandomNormal(OnnxNode& node) {
  becomeRandom(node, Random::Distribution::Normal, node.get<float>("mean", 0),
               node.get<float>("scale", 1));
}

void lowerBernoulli(OnnxNode& node) {
  const ValueId chances = node.input(0);
  const ValueId draws = node.emit(Random{.dtype = DType::Float64, .seed = node.find<float>("seed")},
                                  {node.emit(ShapeOf{}, {chances})});
  const std::optional<DType> dtype = node.find<DType>("dtype");
  node.become(Cast{dtype},
              {node.emit(Binary{BinaryKind::Less}, {draws, chances}), dtype ? kNoValue : chances});
}

void lowerMultinomial(OnnxNode& node) {
  node.become(Multinomial{node.get<int64_t>("sample_size", 1),
                          node.get<DType>("dtype", DType::Int32), node.find<float>("seed")});
}

constexpr auto kRandomAdapters = std::to_array<Adapter>({
    {"Bernoulli", 15, 1, 1, lowerBernoulli},
    {"Multinomial", 7, 1, 1, lowerMultinomial},
    {"RandomNormal", 1, 0, 1, lowerRandomNormal},
    {"RandomNormalLike", 1, 1, 1, lowerRandomNormal},
    {"RandomUniform", 1, 0, 1, lowerRandomUniform},
    {"RandomUniformLike", 1, 1, 1, lowerRandomUniform},
});

}  // namespace

Adapters randomAdapters() { return kRandomAdapters; }

}  // namespace stridewise::onnx
