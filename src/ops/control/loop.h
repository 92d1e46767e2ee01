#pragma once

#include "ops/core/op.h"

namespace stridewise {

/// Runs its subgraph again and again. Inputs: optionally the most trips, optionally whether to
/// start, and the first value of each state. The subgraph takes the number of the trip, true, and
/// the states; it gives whether to go on, the next states, and any values to collect. Outputs: the
/// last states, and then each collection, stacked.
struct Loop {
  static constexpr OpTraits kTraits{.impure = true, .takesContainers = true, .checksItself = true};
  enum Input : uint8_t { kTrips, kCondition, kFirstState };
  /// What it was lowered from. The last two make all their trips; the last collects sequences.
  enum class Form : uint8_t { Loop, Scan, SequenceMap };

  Form form = Form::Loop;
  /// Whether the subgraph takes the number and the bool as vectors of one element.
  bool hasVectorCounter = false;
  bool hasVectorCondition = false;

  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
