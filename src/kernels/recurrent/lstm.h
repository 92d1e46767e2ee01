#pragma once

#include <cstdint>
#include <limits>
#include <tuple>

#include "base/index.h"

namespace stridewise::kernels {

/// One of the functions that ONNX allows in a recurrent cell.
struct CellActivation {
  enum class Kind : std::uint8_t {
    Sigmoid,
    Tanh,
    Relu,
    Softplus,
    LeakyRelu,
    HardSigmoid,
    Softsign,
    Affine,
    ScaledTanh,
    ThresholdedRelu,
    Elu,
  };
  Kind kind = Kind::Sigmoid;
  float alpha = 0;
  float beta = 0;

  auto attributes() { return std::tie(kind, alpha, beta); }
};

struct LstmCell {
  CellActivation gate = {CellActivation::Kind::Sigmoid};
  CellActivation candidate = {CellActivation::Kind::Tanh};
  CellActivation output = {CellActivation::Kind::Tanh};
  /// Bounds what goes into the gates and the candidate.
  float clip = std::numeric_limits<float>::infinity();
  /// Whether the forget gate is one minus the input gate.
  bool couplesGates = false;

  auto attributes() { return std::tie(gate, candidate, output, clip, couplesGates); }
};

/// One sequence's values at one step. Gates are in ONNX's order: input, output, forget, candidate.
template <class T>
struct LstmStep {
  Index size;
  T* gates;             ///< [4, size]: the input times its weights; overwritten.
  const T* recurrence;  ///< [4, size]: the hidden state times its weights.
  const T* bias;        ///< [8, size], or null.
  const T* peepholes;   ///< [3, size], or null.
  T* state;
  T* hidden;
};

/// Updates `step.state` and `step.hidden`. T is float or double.
template <class T>
void advanceLstm(const LstmCell& cell, const LstmStep<T>& step);

}  // namespace stridewise::kernels
