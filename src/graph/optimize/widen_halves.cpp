#include "graph/optimize/widen_halves.h"

#include <algorithm>

#include "ops/elementwise/cast.h"
#include "ops/layout/shape_of.h"

namespace stridewise {
namespace {

bool isHalf(const Type& type) { return type.dtype == DType::Float16 && !type.isContainer(); }

class HalfWidener {
 public:
  explicit HalfWidener(Program& program) : program_(&program), forms_(program.values.size()) {}

  void run() {
    for (Node& node : std::exchange(program_->nodes, {})) {
      widen(node);
      program_->nodes.push_back(std::move(node));
    }
    for (Program::Output& output : program_->outputs)
      output.value = formOf(output.value, false, kNoNode);
  }

 private:
  /// Of a value that was float16.
  struct Forms {
    /// Whether its node now reads float32, and so may give that.
    bool isComputedWide = false;
    ValueId narrow = kNoValue;
    ValueId wide = kNoValue;
  };

  bool wasHalf(ValueId id) const { return id != kNoValue && isHalf(program_->values[id].type); }

  /// The rebuild drops those of these casts that change nothing.
  ValueId formOf(ValueId id, bool wide, NodeId origin) {
    if (!wasHalf(id) || (!wide && !forms_[id].isComputedWide)) return id;
    ValueId& form = wide ? forms_[id].wide : forms_[id].narrow;
    if (form == kNoValue) {
      form = program_->addNode(Cast{wide ? DType::Float32 : DType::Float16},
                               program_->values[id].name, {id})[0];
      program_->nodes.back().origin = origin;
    }
    return form;
  }

  /// Whether it would widen a weight, a feed or a cache only to move its elements.
  bool movesNarrowData(const Node& node) const {
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const ValueId id = node.inputs[i];
      const Tensor* constant = program_->constantOf(id);
      if (!wasHalf(id) || (constant != nullptr && constant->size() == 1)) continue;
      if (node.op.movesInput(i) && !forms_[id].isComputedWide) return true;
    }
    return false;
  }

  void widen(Node& node) {
    if (node.op.as<ShapeOf>() != nullptr || node.op.as<SizeOf>() != nullptr) return;
    if (node.op.as<Cast>() != nullptr) {
      node.op = Cast{program_->values[node.outputs[0]].type.dtype};
      node.inputs.resize(1);
      return;
    }
    const bool staysNarrow = node.op.traits().takesContainers || movesNarrowData(node);
    bool readsWide = false;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      // A plain number takes the dtype of the operands beside it, so it need not be rounded first.
      if (node.inputs[i] != kNoValue && program_->values[node.inputs[i]].weak) continue;
      const bool wide = wasHalf(node.inputs[i]) && !staysNarrow && !node.op.keepsNarrow(i);
      node.inputs[i] = formOf(node.inputs[i], wide, node.origin);
      readsWide = readsWide || wide;
    }
    for (const ValueId id : node.outputs) forms_[id].isComputedWide = readsWide;
  }

  Program* program_;
  std::vector<Forms> forms_;
};

}  // namespace

bool widenHalves(Program& program) {
  bool changed = false;
  forEachProgram(program, [&](Program& part) {
    if (std::ranges::none_of(part.values, isHalf, &Value::type)) return;
    HalfWidener(part).run();
    changed = true;
  });
  return changed;
}

}  // namespace stridewise
