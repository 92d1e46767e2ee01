#include <numbers>

#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/layout/range.h"
#include "ops/signal/fourier.h"
#include "ops/signal/mel.h"

namespace stridewise::onnx {
namespace {

void lowerDft(OnnxNode& node) {
  node.become(Dft{node.opset() < 20 ? node.get<int64_t>("axis", 1) : -2,
                  node.get<bool>("inverse", false), node.get<bool>("onesided", false)});
}

void lowerStft(OnnxNode& node) { node.become(Stft{node.get<bool>("onesided", true)}); }

/// Each is `mean - first * cos(x) + second * cos(2x)`, and 1 at its peak.
void lowerCosineWindow(OnnxNode& node) {
  const bool isBlackman = node.opType() == "BlackmanWindow";
  const double first = node.opType() == "HammingWindow" ? 21.0 / 46 : 0.5;
  const double second = isBlackman ? 0.08 : 0;
  const bool periodic = node.get<bool>("periodic", true);
  const auto dtype = node.get<DType>("output_datatype", DType::Float32);
  node.expand(
      [=](Expander& e) {
        const Wire size = e.input(0);
        const Wire steps = e(Range{DType::Float64}, {e.number(0), size, e.number(1)});
        const Wire x = steps * (2 * std::numbers::pi) / (size - (periodic ? 0 : 1));
        const auto cosine = [](Wire angle) { return prim::unary(UnaryKind::Cos, angle); };
        e.output(e.cast(1 - first - second - cosine(x) * first + cosine(x * 2) * second, dtype));
      },
      {dtype});
}

void lowerMelWeightMatrix(OnnxNode& node) {
  node.become(MelWeightMatrix{node.get<DType>("output_datatype", DType::Float32)});
}

constexpr auto kSignalAdapters = std::to_array<Adapter>({
    {"BlackmanWindow", 17, 1, 1, lowerCosineWindow},
    {"DFT", 17, {1, 2}, 1, lowerDft},
    {"DFT", 20, {1, 3}, 1, lowerDft},
    {"HammingWindow", 17, 1, 1, lowerCosineWindow},
    {"HannWindow", 17, 1, 1, lowerCosineWindow},
    {"MelWeightMatrix", 17, 5, 1, lowerMelWeightMatrix},
    {"STFT", 17, {2, 4}, 1, lowerStft},
});

}  // namespace

Adapters signalAdapters() { return kSignalAdapters; }

}  // namespace stridewise::onnx
