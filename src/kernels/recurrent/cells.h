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

/// An RNN's cell has only a candidate, and a GRU's has gates too.
struct Cell {
  enum class Kind : std::uint8_t { Rnn, Gru, Lstm };

  Kind kind = Kind::Lstm;
  CellActivation gate = {CellActivation::Kind::Sigmoid};
  CellActivation candidate = {CellActivation::Kind::Tanh};
  CellActivation output = {CellActivation::Kind::Tanh};
  /// Bounds what goes into the gates and the candidate.
  float clip = std::numeric_limits<float>::infinity();
  /// Whether an LSTM's forget gate is one minus its input gate.
  bool couplesGates = false;
  /// Whether a GRU's reset gate scales the candidate's product, and not the state that goes into
  /// it.
  bool resetsProduct = false;

  auto attributes() {
    return std::tie(kind, gate, candidate, output, clip, couplesGates, resetsProduct);
  }
  /// Blocks of weights, in ONNX's order. GRU: update, reset, candidate. LSTM: input, output,
  /// forget, candidate.
  Index blocks() const { return kind == Kind::Lstm ? 4 : kind == Kind::Gru ? 3 : 1; }
};

/// One sequence's values at one step. Each array has room for a vector past its end.
template <class T>
struct CellStep {
  Index size;
  const T* input;       ///< [blocks, size]: the input times its weights, with their bias.
  const T* recurrence;  ///< The same of the hidden state.
  const T* peepholes;   ///< [3, size], or null.
  T* state;
  T* hidden;
};

/// Updates `step.hidden`, and an LSTM's `step.state`. T is float or double.
template <class T>
void advanceCell(const Cell& cell, const CellStep<T>& step);

/// Sets `step.state` to a GRU's hidden state times its reset gate.
template <class T>
void resetHidden(const Cell& cell, const CellStep<T>& step);

}  // namespace stridewise::kernels
