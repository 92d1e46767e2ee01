#include "ops/control/loop.h"

#include <algorithm>

#include "kernels/copy/copy.h"
#include "ops/containers/sequence.h"
#include "ops/control/if.h"
#include "ops/core/subgraphs.h"
#include "tensor/container.h"

namespace stridewise {
namespace {

// Each attempt at the types of the states builds the body again, and so all loops within it. From
// these depths on, fewer attempts are made.
constexpr size_t kDepthWithoutSizes = 2;
constexpr size_t kDepthWithoutRanks = 4;

enum class Assume : uint8_t { Sizes, SomeSizes, Ranks, Nothing };

/// What is assumed of one state on every trip.
class LoopState {
 public:
  explicit LoopState(Type first) : type_(std::move(first)) {}

  const Type& type() const { return type_; }

  void loosenTo(Assume level) {
    if (level < Assume::Ranks) return;
    if (type_.sequence == Sequence::Empty) type_.sequence = Sequence::Yes;
    type_.ranked = type_.ranked && level == Assume::Ranks;
    if (!type_.ranked) type_.dims.clear();
    for (size_t axis = 0; axis < type_.rank(); ++axis) release(axis);
  }

  /// Whether the assumption holds of what a trip gives. If not, it is widened.
  bool admits(const Type& next) {
    const Type either = eitherType(type_, next);
    bool holds = either.sequence == type_.sequence && either.optional == type_.optional &&
                 either.ranked == type_.ranked;
    const Type before = std::exchange(type_, either);
    for (size_t axis = 0; axis < either.rank(); ++axis) {
      if (before.sequence != Sequence::Empty && either.dims[axis] == before.dims[axis]) continue;
      if (before.sequence == Sequence::Empty && either.dims[axis].isKnown()) continue;
      holds = holds && isFree_[axis];
      if (isFree_[axis]) {
        type_.dims[axis] = before.dims[axis];
      } else {
        release(axis);
      }
    }
    return holds;
  }

 private:
  void release(size_t axis) {
    type_.dims[axis] = Dim::unknown();
    isFree_[axis] = true;
  }

  Type type_;
  /// The axes that may have any size.
  std::array<bool, kMaxRank> isFree_{};
};

Types leadingInputs(const Loop& loop) {
  return {{DType::Int64, Dims(loop.hasVectorCounter ? 1 : 0, 1)},
          {DType::Bool, Dims(loop.hasVectorCondition ? 1 : 0, 1)}};
}

/// The types of the body's outputs, with those of the states as they are on every trip.
Types settleStates(const Loop& loop, Operands in) {
  std::vector<LoopState> states;
  for (size_t i = Loop::kFirstState; i < in.size(); ++i) states.emplace_back(in[i]);
  const size_t depth = in.subgraphs().depth;
  const Assume first = depth >= kDepthWithoutRanks   ? Assume::Nothing
                       : depth >= kDepthWithoutSizes ? Assume::Ranks
                                                     : Assume::Sizes;
  for (auto level = static_cast<int>(first); level <= static_cast<int>(Assume::Nothing); ++level) {
    Types inputs = leadingInputs(loop);
    for (LoopState& state : states) {
      state.loosenTo(static_cast<Assume>(level));
      inputs.push_back(state.type());
    }
    Types outputs = in.subgraphs().infer(0, inputs);
    if (outputs.size() <= states.size()) {
      fail(ErrorCode::Model, "the body gives ", outputs.size(), " outputs for ", states.size(),
           " states");
    }
    bool isSettled = true;
    for (size_t i = 0; i < states.size(); ++i) {
      isSettled = states[i].admits(outputs[i + 1]) && isSettled;
      outputs[i + 1] = states[i].type();
    }
    if (isSettled) return outputs;
  }
  fail(ErrorCode::DType, "a state that is not optional becomes so");
}

Dim tripCount(const Loop& loop, Operands in) {
  if (!in.has(Loop::kTrips)) return Dim::unknown();
  if (in[Loop::kTrips].isContainer()) fail(ErrorCode::DType, "the trip count must be a tensor");
  requireOneElement(in[Loop::kTrips], "the trip count");
  const std::optional<Dims> given = in[Loop::kTrips].symbolicInts("the trip count");
  if (!given) return Dim::unknown();
  const Bounds bounds = given->front().bounds();
  if (loop.form != Loop::Form::Loop && bounds.min >= 0) return given->front();
  return Dim::bounded(0, std::clamp<int64_t>(bounds.max, 0, kMaxElements));
}

/// A view would keep all that it is a part of, for every trip.
Tensor compact(Tensor value) {
  const size_t bytes = static_cast<size_t>(value.size()) * value.itemSize();
  return value.storage().bytes() > 2 * bytes ? kernels::copyOf(value) : std::move(value);
}

/// With no trip to tell, the sizes of a collection's elements are those that inference gives.
void collectNothing(const Loop& loop, Inputs in, Outputs& out) {
  Types inputs = leadingInputs(loop);
  const size_t stateCount = in.size() - Loop::kFirstState;
  for (size_t i = 0; i < stateCount; ++i) {
    inputs.push_back(out.type(i).isContainer() ? out.type(i) : in[Loop::kFirstState + i].type());
  }
  Types elements;
  try {
    elements = in.subgraphs().infer(0, inputs);
  } catch (const Error& error) {
    // A body that does not run need not be able to.
    if (error.code() == ErrorCode::Memory) throw;
  }
  for (size_t i = stateCount; i < out.size(); ++i) {
    Type type = out.type(i);
    if (!elements.empty() && elements[i + 1].ranked) {
      type.dims = elements[i + 1].dims;
      type.dims.insertAt(0, 0);
    }
    if (type.dims.empty()) type.dims.push_back(0);
    for (Dim& size : type.dims) size = std::max<int64_t>(size.bounds().min, 0);
    out.set(i, Tensor::empty(type.dtype, type.extents()));
  }
}

}  // namespace

std::string_view Loop::name() const {
  return std::array{"Loop", "Scan", "SequenceMap"}[static_cast<size_t>(form)];
}

Types Loop::infer(Operands in) const {
  if (in.has(kCondition)) knownCondition(in[kCondition]);
  const Dim trips = tripCount(*this, in);
  Types types = settleStates(*this, in);
  knownCondition({types[0]});
  types.eraseAt(0);
  for (size_t i = in.size() - kFirstState; i < types.size(); ++i) {
    if (types[i].isContainer()) fail(ErrorCode::DType, "it cannot collect ", types[i]);
    types[i] = typeOfElement(types[i]);
    if (form == Form::SequenceMap) {
      types[i].sequence = Sequence::Yes;
    } else if (types[i].ranked) {
      types[i].dims.insertAt(0, trips);
    }
  }
  return types;
}

void Loop::run(Inputs in, Outputs& out) const {
  if (in.has(kTrips)) requireOneElement(in[kTrips].type(), "the trip count");
  const int64_t most = in.has(kTrips) ? intsOf(in[kTrips]).front() : INT64_MAX;
  const size_t stateCount = in.size() - kFirstState;
  const Extents counterShape(hasVectorCounter ? 1 : 0, 1);
  const Tensor yes =
      Tensor::scalar(Bool8::True).broadcastTo(Extents(hasVectorCondition ? 1 : 0, 1));

  // What the body last gave: whether to go on, and the states.
  std::vector<Tensor> values{in.has(kCondition) ? in[kCondition] : yes};
  for (size_t i = kFirstState; i < in.size(); ++i) values.push_back(in[i]);
  std::vector<std::vector<Tensor>> collections(out.size() - std::min(out.size(), stateCount));
  int64_t trip = 0;
  for (; trip < most && conditionOf(values[0]); ++trip) {
    values.resize(1 + stateCount);
    values[0] = yes;
    values.insert(values.begin(), Tensor::scalar(trip).broadcastTo(counterShape));
    values = in.subgraphs().run(0, std::move(values));
    for (size_t i = 0; i < collections.size(); ++i)
      collections[i].push_back(compact(std::move(values[1 + stateCount + i])));
  }

  for (size_t i = 0; i < std::min(out.size(), stateCount); ++i)
    out.set(i, std::move(values[1 + i]));
  if (trip == 0 && form != Form::SequenceMap && !collections.empty())
    return collectNothing(*this, in, out);
  for (size_t i = 0; i < collections.size(); ++i) {
    out.set(stateCount + i, form == Form::SequenceMap
                                ? sequenceOf(out.dtype(stateCount + i), collections[i])
                                : joinElements(collections[i], 0, true));
  }
}

}  // namespace stridewise
