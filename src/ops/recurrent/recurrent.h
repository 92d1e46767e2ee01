#pragma once

#include "kernels/recurrent/cells.h"
#include "ops/core/op.h"

namespace stridewise {

/// ONNX's one-layer RNN, GRU and LSTM. The outputs are the hidden state at every step, the last
/// one, and an LSTM's last cell state. Past the end of a sequence the first is zero and the others
/// stop changing; for a sequence of length 0 all are zero.
struct Recurrent {
  /// All but the first three are optional, and those from the initial state on are an LSTM's.
  enum Input : uint8_t {
    kX,
    kWeights,
    kRecurrence,
    kBias,
    kLengths,
    kInitialHidden,
    kInitialState,
    kPeepholes,
    /// For an LSTM whose packed weights are bytes: the scale and zero point of each, with one value
    /// for each direction or each of its columns. X and the hidden states are then quantised too.
    kWeightScale,
    kWeightZeroPoint,
    kRecurrenceScale,
    kRecurrenceZeroPoint,
  };
  enum class Direction : uint8_t { Forward, Reverse, Bidirectional };

  Direction direction = Direction::Forward;
  std::optional<int64_t> hiddenSize = {};
  /// Whether the batch is the first axis of x, the states and the outputs.
  bool batchFirst = false;
  kernels::Cell firstCell = {};
  /// For the reverse half of a bidirectional layer. It is of the same kind.
  kernels::Cell secondCell = {};
  /// Whether both weights come from `PackGates`, which needs the hidden size.
  bool isPacked = false;

  auto attributes() {
    return std::tie(direction, hiddenSize, batchFirst, firstCell, secondCell, isPacked);
  }
  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Float or byte weights of [directions, columns, depth] as [directions, panels, rows, panel
/// width].
struct PackGates {
  static constexpr std::string_view kName = "PackGates";
  int64_t columns = 0;

  auto attributes() { return std::tie(columns); }
  Types infer(Operands in) const;
  static void run(Inputs in, Outputs& out);
};

}  // namespace stridewise
