#include "graph/optimize/passes/transformer/grow_caches.h"

#include "ops/layout/append.h"
#include "shape/axes.h"

namespace stridewise {

void growCaches(Program& program) {
  const std::vector<uint32_t> uses = program.countUses();
  // A graph copies its outputs, so there it pays only for one that is also read. A loop does not.
  const uint32_t leastUses = program.role == "body" ? 1 : 2;
  for (const Program::Output& output : program.outputs) {
    const NodeId producer = program.values[output.value].producer;
    if (producer == kNoNode || uses[output.value] < leastUses) continue;
    Node& node = program.nodes[producer];
    const Concat* concat = node.op.as<Concat>();
    if (concat == nullptr || concat->stacks || node.inputs.size() != 2) continue;
    const Value& past = program.values[node.inputs[0]];
    if (past.producer != kNoNode || past.type.rank() == 0) continue;
    if (!past.type.dims[normalizeAxis(concat->axis, past.type.rank())].isKnown())
      node.op = Append{*concat};
  }
}

}  // namespace stridewise
