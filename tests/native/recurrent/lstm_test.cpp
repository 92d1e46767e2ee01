#include <cmath>

#include "ops/recurrent/recurrent.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

using ActivationKind = kernels::CellActivation::Kind;

double naiveActivation(const kernels::CellActivation& f, double x) {
  const std::array values{1 / (1 + std::exp(-x)),
                          std::tanh(x),
                          std::max(x, 0.0),
                          std::log1p(std::exp(x)),
                          x < 0 ? f.alpha * x : x,
                          std::clamp(f.alpha * x + f.beta, 0.0, 1.0),
                          x / (1 + std::abs(x)),
                          f.alpha * x + f.beta,
                          f.alpha * std::tanh(f.beta * x),
                          x < f.alpha ? 0 : x,
                          x < 0 ? f.alpha * std::expm1(x) : x};
  return values[static_cast<size_t>(f.kind)];
}

/// Every input, with time outermost.
struct LstmProblem {
  Tensor x, weights, recurrence, bias, lengths, hidden, state, peepholes;
};

Tensors naiveLstm(const Recurrent& op, const LstmProblem& in) {
  const auto at = [](const Tensor& tensor, const Extents& coordinate) {
    return tensor.element<double>(positionOf(tensor.shape(), coordinate));
  };
  const Index size = in.hidden.dim(2);
  const Extents shape{in.x.dim(0), in.hidden.dim(0), in.x.dim(1), size};
  std::vector<double> outputs(shape[0] * in.hidden.size());
  auto hidden = valuesOf(in.hidden);
  auto state = valuesOf(in.state);
  forEachCoordinate({shape[1], shape[2]}, [&](const Extents& lane) {
    const Index d = lane[0];
    const Index first = positionOf(in.hidden.shape(), {d, lane[1], 0});
    const auto& cell = d == 0 ? op.firstCell : op.secondCell;
    const auto length = in.lengths.element<Index>(lane[1]);
    if (length == 0) {
      std::fill_n(hidden.begin() + first, size, 0);
      std::fill_n(state.begin() + first, size, 0);
    }
    for (Index step = 0; step < length; ++step) {
      const Index t =
          d == 1 || op.direction == Recurrent::Direction::Reverse ? length - 1 - step : step;
      const auto before = hidden;
      for (Index j = 0; j < size; ++j) {
        double& c = state[first + j];
        const auto gate = [&](Index which) {
          const Index row = which * size + j;
          double sum = at(in.bias, {d, row}) + at(in.bias, {d, 4 * size + row});
          for (Index k = 0; k < in.x.dim(2); ++k) {
            sum += at(in.x, {t, lane[1], k}) * at(in.weights, {d, row, k});
          }
          for (Index k = 0; k < size; ++k)
            sum += before[first + k] * at(in.recurrence, {d, row, k});
          if (which < 3) sum += at(in.peepholes, {d, row}) * c;
          return naiveActivation(which < 3 ? cell.gate : cell.candidate,
                                 std::clamp<double>(sum, -cell.clip, cell.clip));
        };
        c = (cell.couplesGates ? 1 - gate(0) : gate(2)) * c + gate(0) * gate(3);
        hidden[first + j] = gate(1) * naiveActivation(cell.output, c);
        outputs[t * in.hidden.size() + first + j] = hidden[first + j];
      }
    }
  });
  return {tensorOf(in.x.dtype(), shape, outputs), tensorOf(in.x.dtype(), in.hidden.shape(), hidden),
          tensorOf(in.x.dtype(), in.hidden.shape(), state)};
}

TEST_CASE("LSTM agrees with its equations", "[lstm]") {
  Random random(1);
  for (int trial = 0; trial < 33; ++trial) {
    Recurrent op{static_cast<Recurrent::Direction>(trial % 3), {}, random.chance()};
    op.firstCell.candidate = {static_cast<ActivationKind>(trial % 11), 0.25F, 0.5F};
    op.firstCell.couplesGates = random.chance(0.3);
    op.secondCell.clip = 0.5F;
    const DType dtype = random.chance() ? DType::Float32 : DType::Float64;
    const Index directions = trial % 3 == 2 ? 2 : 1;
    const Index steps = random.between(0, 3);
    const Index batch = random.between(1, 3);
    const Index depth = random.between(1, 5);
    const Index size = trial == 1 ? 17 : random.between(1, 5);
    const auto values = [&](const Extents& shape) {
      return random.relayout(random.tensor(dtype, shape, -1, 1));
    };
    const LstmProblem in{values({steps, batch, depth}),
                         values({directions, 4 * size, depth}),
                         values({directions, 4 * size, size}),
                         values({directions, 8 * size}),
                         random.tensor(DType::Int32, {batch}, 0, static_cast<double>(steps)),
                         values({directions, batch, size}),
                         values({directions, batch, size}),
                         values({directions, 3 * size})};
    const auto laidOut = [&](const Tensor& x) { return op.batchFirst ? x.permuted({1, 0, 2}) : x; };
    const Tensors actual =
        evaluateAll(op, {laidOut(in.x), in.weights, in.recurrence, in.bias, in.lengths,
                         laidOut(in.hidden), laidOut(in.state), in.peepholes});
    const Tensors expected = naiveLstm(op, in);
    CAPTURE(trial);
    REQUIRE(difference(op.batchFirst ? actual[0].permuted({1, 2, 0, 3}) : actual[0], expected[0],
                       1e-5) == "");
    REQUIRE(difference(laidOut(actual[1]), expected[1], 1e-5) == "");
    REQUIRE(difference(laidOut(actual[2]), expected[2], 1e-5) == "");
  }
}

TEST_CASE("LSTM refuses weights and lengths that do not fit", "[lstm]") {
  const auto zeros = [](const Extents& shape) { return Tensor::zeros(DType::Float32, shape); };
  CHECK(errorOf([&] {
          evaluate(Recurrent{}, {zeros({2, 1, 3}), zeros({1, 8, 4}), zeros({1, 8, 2})});
        }) == "shape: W must have shape [1, 8, 3], not [1, 8, 4]");
  CHECK(errorOf([&] {
          evaluate(Recurrent{}, {zeros({2, 1, 3}), zeros({1, 8, 3}), zeros({1, 8, 2}), Tensor(),
                                 tensorOf(DType::Int32, {1}, {3})});
        }) == "value: sequence 0 has length 3, outside 0 to 2");
}

}  // namespace
}  // namespace stridewise::testing
