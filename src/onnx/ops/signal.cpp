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

/// PyTorch writes a real signal as [batch, samples], and ONNX Runtime takes that.
void lowerStft(OnnxNode& node) {
  const Stft op{node.get<bool>("onesided", true)};
  node.expand([=](Expander& e) {
    const Wire signal = e.rank(e.input(0)) == 2 ? prim::unsqueeze(e.input(0), {2}) : e.input(0);
    const Wire bins = e(op, {signal, e.input(1), e.input(2), e.input(3)});
    // Models take a phase from atan(imaginary / real) and the sign of the imaginary part, which
    // works in ONNX Runtime only because its rounding leaves no part exactly 0. A positive trace of
    // the frame, far below any rounding, spares them 0 / 0 and gives PyTorch's angle for a real
    // bin.
    e.output(bins + prim::reduce(kernels::Reduction::MaxAbs, bins, {-2, -1}) * 0x1p-60);
  });
}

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
