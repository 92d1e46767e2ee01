#include "ops/signal/mel.h"

#include <cmath>

#include "kernels/copy/convert.h"
#include "ops/signal/fourier.h"

namespace stridewise {

Types MelWeightMatrix::infer(Operands in) const {
  countInput(in[kSampleRate], 1, "the sample rate");
  for (const Input edge : {kLowest, kHighest}) requireOneElement(in[edge], "an edge");
  return {{dtype,
           {floorDiv(countInput(in[kLength], 1, "the length"), 2) + 1,
            countInput(in[kBands], 0, "the number of bands")}}};
}

void MelWeightMatrix::run(Inputs in, Outputs& out) {
  const Tensor weights = Tensor::zeros(DType::Float64, out.shape());
  const Index bands = weights.dim(1);
  const auto number = [&](Input input) { return in[input].element<double>(0); };
  const auto binOf = [&](double hertz) {
    return std::floor((number(kLength) + 1) * hertz / number(kSampleRate));
  };
  for (const Input edge : {kLowest, kHighest}) {
    if (!(number(edge) >= 0 && binOf(number(edge)) < static_cast<double>(weights.dim(0)))) {
      fail(ErrorCode::Value, "an edge of ", number(edge), " Hz lies outside the spectrum");
    }
  }
  // Mels are the logarithm of 700 + hertz, so even steps in them are equal ratios of that.
  const double ratio = (700 + number(kHighest)) / (700 + number(kLowest));
  const auto corner = [&](Index i) {
    const double rise = std::pow(ratio, static_cast<double>(i) / (static_cast<double>(bands) + 2));
    return std::clamp<Index>(static_cast<Index>(binOf((700 + number(kLowest)) * rise - 700)), 0,
                             weights.dim(0) - 1);
  };
  for (Index band = 0; band < bands; ++band) {
    const Index peak = corner(band + 1);
    double* const column = weights.data<double>() + band;
    column[peak * bands] = 1;
    for (const Index foot : {corner(band), corner(band + 2)}) {
      for (Index bin = std::min(foot, peak) + 1; bin < std::max(foot, peak); ++bin) {
        column[bin * bands] = static_cast<double>(bin - foot) / static_cast<double>(peak - foot);
      }
    }
  }
  out.set(0, kernels::converted(weights, out.dtype()));
}

}  // namespace stridewise
