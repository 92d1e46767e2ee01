#include "onnx/import/adapter.h"
#include "ops/containers/optional.h"
#include "ops/containers/sequence.h"

namespace stridewise::onnx {
namespace {

template <MakeSequence::Way kWay>
void lowerMakeSequence(OnnxNode& node) {
  node.become(MakeSequence{kWay});
}

void lowerSequenceEmpty(OnnxNode& node) {
  node.become(MakeSequence{.dtype = node.get<DType>("dtype", DType::Float32)});
}

void lowerSplitToSequence(OnnxNode& node) {
  node.become(MakeSequence{.way = MakeSequence::Way::Split,
                           .axis = node.get<int64_t>("axis", 0),
                           .keepsAxis = node.get<bool>("keepdims", true)});
}

template <ReadSequence::Way kWay>
void lowerReadSequence(OnnxNode& node) {
  node.become(ReadSequence{kWay});
}

void lowerConcatFromSequence(OnnxNode& node) {
  const bool stacks = node.get<bool>("new_axis", false);
  node.become(ReadSequence{stacks ? ReadSequence::Way::Stack : ReadSequence::Way::Concat,
                           node.require<int64_t>("axis")});
}

void lowerOptional(OnnxNode& node) {
  const Type type = node.hasInput(0) ? node.get<Type>("type", {}) : node.require<Type>("type");
  node.become(Optional{Optional::Way::Wrap, type.dtype, type.sequence});
}

template <Optional::Way kWay>
void lowerReadOptional(OnnxNode& node) {
  node.become(Optional{kWay});
}

constexpr auto kContainersAdapters = std::to_array<Adapter>({
    {"ConcatFromSequence", 11, 1, 1, lowerConcatFromSequence},
    {"Optional", 15, {0, 1}, 1, lowerOptional},
    {"OptionalGetElement", 15, 1, 1, lowerReadOptional<Optional::Way::GetElement>},
    {"OptionalHasElement", 15, {0, 1}, 1, lowerReadOptional<Optional::Way::HasElement>},
    {"SequenceAt", 11, 2, 1, lowerReadSequence<ReadSequence::Way::At>},
    {"SequenceConstruct", 11, {1, Arity::kAny}, 1, lowerMakeSequence<MakeSequence::Way::Construct>},
    {"SequenceEmpty", 11, 0, 1, lowerSequenceEmpty},
    {"SequenceErase", 11, {1, 2}, 1, lowerMakeSequence<MakeSequence::Way::Erase>},
    {"SequenceInsert", 11, {2, 3}, 1, lowerMakeSequence<MakeSequence::Way::Insert>},
    {"SequenceLength", 11, 1, 1, lowerReadSequence<ReadSequence::Way::Length>},
    {"SplitToSequence", 11, {1, 2}, 1, lowerSplitToSequence},
});

}  // namespace

Adapters containersAdapters() { return kContainersAdapters; }

}  // namespace stridewise::onnx
