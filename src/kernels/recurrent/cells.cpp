#include "kernels/recurrent/cells.h"

#include <algorithm>
#include <cmath>

#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

HWY_NOINLINE double activateOne(const CellActivation& activation, double x) {
  using enum CellActivation::Kind;
  switch (activation.kind) {
    case Sigmoid:
      return 1 / (1 + std::exp(-x));
    case Tanh:
      return std::tanh(x);
    case Relu:
      return std::max(x, 0.0);
    case Softplus:
      return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
    case LeakyRelu:
      return x < 0 ? activation.alpha * x : x;
    case HardSigmoid:
      return std::clamp(activation.alpha * x + activation.beta, 0.0, 1.0);
    case Softsign:
      return x / (1 + std::abs(x));
    case Affine:
      return activation.alpha * x + activation.beta;
    case ScaledTanh:
      return activation.alpha * std::tanh(activation.beta * x);
    case ThresholdedRelu:
      return x < activation.alpha ? 0 : x;
    default:
      return x < 0 ? activation.alpha * std::expm1(x) : x;
  }
}

template <class T>
HWY_NOINLINE Vec<T> activateLanes(const CellActivation& activation, Vec<T> x, T clip) {
  const Tag<T> tag;
  x = atMost(atLeast(x, hn::Set(tag, -clip)), hn::Set(tag, clip));
  if constexpr (std::is_same_v<T, float>) {
    using enum CellActivation::Kind;
    if (activation.kind == Sigmoid) return sigmoid(x);
    if (activation.kind == Tanh) return tanh(x);
    if (activation.kind == Relu) return atLeast(x, splat(0));
    if (activation.kind == HardSigmoid) {
      return atMost(
          atLeast(hn::MulAdd(x, splat(activation.alpha), splat(activation.beta)), splat(0)),
          splat(1));
    }
  }
  T lanes[kLanes<T>];
  hn::StoreU(x, tag, lanes);
  STRIDEWISE_PLAIN_LOOP
  for (T& lane : lanes) lane = static_cast<T>(activateOne(activation, lane));
  return hn::LoadU(tag, lanes);
}

/// One vector of a step's units.
template <class T>
struct CellLanes {
  const Cell& cell;
  const CellStep<T>& step;
  Index first;

  HWY_INLINE Vec<T> load(const T* blocks, Index block = 0) const {
    return hn::LoadU(Tag<T>(), blocks + block * step.size + first);
  }
  HWY_INLINE Vec<T> sum(Index block) const {
    return hn::Add(load(step.input, block), load(step.recurrence, block));
  }
  /// A peephole sees the state as it is then.
  HWY_NOINLINE Vec<T> gate(Index block) const {
    Vec<T> x = sum(block);
    if (step.peepholes != nullptr) x = hn::MulAdd(load(step.peepholes, block), load(step.state), x);
    return activateLanes<T>(cell.gate, x, cell.clip);
  }
  HWY_INLINE Vec<T> candidate(Vec<T> x) const {
    return activateLanes<T>(cell.candidate, x, cell.clip);
  }

  HWY_INLINE Vec<T> nextHidden() const {
    const Vec<T> one = hn::Set(Tag<T>(), 1);
    if (cell.kind == Cell::Kind::Rnn) return candidate(sum(0));
    const Vec<T> opening = gate(0);
    if (cell.kind == Cell::Kind::Gru) {
      const Vec<T> reset = cell.resetsProduct ? gate(1) : one;
      const Vec<T> fresh =
          candidate(hn::MulAdd(reset, load(step.recurrence, 2), load(step.input, 2)));
      return hn::MulAdd(hn::Sub(one, opening), fresh, hn::Mul(opening, load(step.hidden)));
    }
    const Vec<T> forget = cell.couplesGates ? hn::Sub(one, opening) : gate(2);
    const Vec<T> state = hn::MulAdd(opening, candidate(sum(3)), hn::Mul(forget, load(step.state)));
    hn::StoreU(state, Tag<T>(), step.state + first);
    return hn::Mul(gate(1),
                   activateLanes<T>(cell.output, state, std::numeric_limits<T>::infinity()));
  }
};

}  // namespace

template <class T>
HWY_NOINLINE void advanceCell(const Cell& cell, const CellStep<T>& step) {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < step.size; i += kLanes<T>) {
    hn::StoreU(CellLanes<T>{cell, step, i}.nextHidden(), Tag<T>(), step.hidden + i);
  }
}

template <class T>
void resetHidden(const Cell& cell, const CellStep<T>& step) {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < step.size; i += kLanes<T>) {
    const CellLanes<T> lanes{cell, step, i};
    hn::StoreU(hn::Mul(lanes.gate(1), lanes.load(step.hidden)), Tag<T>(), step.state + i);
  }
}

template void advanceCell(const Cell&, const CellStep<float>&);
template void advanceCell(const Cell&, const CellStep<double>&);
template void resetHidden(const Cell&, const CellStep<float>&);
template void resetHidden(const Cell&, const CellStep<double>&);

}  // namespace stridewise::kernels
