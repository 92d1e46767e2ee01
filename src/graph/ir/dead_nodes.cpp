#include <algorithm>

#include "graph/ir/program.h"

namespace stridewise {
namespace {

void dropUnreadCaptures(Node& node) {
  std::vector<uint8_t> isRead(node.captureCount);
  for (const Program& subgraph : node.subgraphs) {
    const std::vector<uint32_t> uses = subgraph.countUses();
    const size_t first = subgraph.inputs.size() - isRead.size();
    for (size_t i = 0; i < isRead.size(); ++i)
      isRead[i] |= uses[subgraph.inputs[first + i]] > 0 ? 1 : 0;
  }
  const auto keepRead = [&](auto& ids) {
    const size_t first = ids.size() - isRead.size();
    size_t kept = first;
    for (size_t i = 0; i < isRead.size(); ++i) {
      if (isRead[i] != 0) ids[kept++] = ids[first + i];
    }
    ids.resize(kept);
  };
  for (Program& subgraph : node.subgraphs) keepRead(subgraph.inputs);
  keepRead(node.inputs);
  node.captureCount = static_cast<size_t>(std::ranges::count(isRead, 1));
}

}  // namespace

void removeDeadNodes(Program& program) {
  std::vector<uint8_t> isLive(program.values.size());
  for (const ValueId id : program.inputs) isLive[id] = 1;
  for (const Program::Output& output : program.outputs) isLive[output.value] = 1;
  const auto isDead = [&](const Node& node) {
    return std::ranges::none_of(node.outputs, [&](ValueId id) { return isLive[id] != 0; });
  };
  for (size_t index = program.nodes.size(); index-- > 0;) {
    Node& node = program.nodes[index];
    if (isDead(node)) continue;
    if (node.captureCount > 0) dropUnreadCaptures(node);
    for (const ValueId id : node.outputs) isLive[id] = 1;
    for (const ValueId id : node.inputs) {
      if (id != kNoValue) isLive[id] = 1;
    }
  }
  std::erase_if(program.nodes, isDead);

  std::vector<ValueId> renamed(program.values.size(), kNoValue);
  ValueId kept = 0;
  for (ValueId id = 0; id < renamed.size(); ++id) {
    if (isLive[id] == 0) continue;
    if (kept != id) program.values[kept] = std::move(program.values[id]);
    renamed[id] = kept++;
  }
  program.values.erase(program.values.begin() + kept, program.values.end());

  for (ValueId& id : program.inputs) id = renamed[id];
  for (Program::Output& output : program.outputs) output.value = renamed[output.value];
  for (NodeId index = 0; index < program.nodes.size(); ++index) {
    Node& node = program.nodes[index];
    for (ValueId& id : node.inputs) {
      if (id != kNoValue) id = renamed[id];
    }
    for (ValueId& id : node.outputs) {
      id = renamed[id];
      program.values[id].producer = index;
    }
  }
}

}  // namespace stridewise
