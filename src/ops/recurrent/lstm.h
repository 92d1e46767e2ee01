#pragma once

#include "kernels/recurrent/lstm.h"
#include "ops/core/op.h"

namespace stridewise {

/// ONNX's one-layer LSTM. Its outputs are the hidden state at every step, and the last hidden and
/// cell states. Past the end of a sequence the first is zero and the others stop changing.
struct Lstm {
  static constexpr std::string_view kName = "LSTM";
  /// All but the first three are optional.
  enum Input : uint8_t {
    kX,
    kWeights,
    kRecurrence,
    kBias,
    kLengths,
    kInitialHidden,
    kInitialState,
    kPeepholes,
  };
  enum class Direction : uint8_t { Forward, Reverse, Bidirectional };

  Direction direction = Direction::Forward;
  std::optional<int64_t> hiddenSize = {};
  /// Whether the batch is the first axis of x, the states and the outputs.
  bool batchFirst = false;
  kernels::LstmCell firstCell = {};
  /// For the reverse half of a bidirectional layer.
  kernels::LstmCell secondCell = {};

  auto attributes() { return std::tie(direction, hiddenSize, batchFirst, firstCell, secondCell); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
