#include "graph/optimize/passes/chain_elementwise.h"

#include "graph/ir/rebuild.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/elementwise_chain.h"

namespace stridewise {
namespace {

/// Bounds a chain's scratch, and the searches below. A longer run becomes several chains.
constexpr size_t kMostChainLinks = 32;

struct ChainDraft {
  /// From the last to the first.
  SmallVector<NodeId, 4> links;
  /// What the links read from outside, each once.
  ValueIds inputs;
};

/// The inputs whose elements the node reads; none if it cannot be a link.
std::span<const ValueId> linkedInputs(const Program& program, const Node& node) {
  if (node.outputs.size() != 1 || !program.values[node.outputs[0]].type.ranked) return {};
  // An integer power can fail, and its error must name its own node.
  const auto* binary = node.op.as<Binary>();
  if (binary != nullptr && binary->kind == BinaryKind::Pow &&
      !isFloat(program.values[node.outputs[0]].type.dtype)) {
    return {};
  }
  // A chain broadcasts both ways, and PRelu's slope only one.
  if (binary != nullptr && binary->kind == BinaryKind::PRelu &&
      program.values[node.inputs[0]].type.dims != program.values[node.outputs[0]].type.dims) {
    return {};
  }
  return {node.inputs.data(), ElementwiseChain::linkedInputCount(node.op, node.inputs.size())};
}

/// But for leading axes of size 1 in `whole`.
bool hasSameSizes(const Type& part, const Type& whole) {
  const Dim* const first = whole.dims.end() - part.rank();
  return std::equal(first, whole.dims.end(), part.dims.begin()) &&
         std::all_of(whole.dims.begin(), first, [](const Dim& size) { return size.is(1); });
}

/// Puts the node in front of the chain's links, if it fits.
bool prependLink(const Program& program, ChainDraft& chain, NodeId id) {
  const Node& node = program.nodes[id];
  const auto typeOf = [&](ValueId value) -> const Type& { return program.values[value].type; };
  // A smaller result would be computed again for each position that it is broadcast to.
  if (!chain.links.empty() &&
      !hasSameSizes(typeOf(node.outputs[0]), typeOf(program.nodes[chain.links[0]].outputs[0]))) {
    return false;
  }
  ValueIds inputs;
  size_t walked = 0;
  const auto keep = [&](ValueId value) {
    if (value == kNoValue || value == node.outputs[0] || std::ranges::count(inputs, value) > 0)
      return;
    inputs.push_back(value);
    walked += typeOf(value).isStatic() && typeOf(value).elementCount().is(1) ? 0 : 1;
  };
  std::ranges::for_each(linkedInputs(program, node), keep);
  std::ranges::for_each(chain.inputs, keep);
  if (chain.links.size() == kMostChainLinks || walked > BlockProgram::kMaxWalkedInputs)
    return false;
  chain.links.push_back(id);
  chain.inputs = std::move(inputs);
  return true;
}

std::vector<ChainDraft> draftChains(const Program& program) {
  // For each value, the one chain that holds all of its readers so far.
  constexpr uint32_t kUnread = UINT32_MAX;
  constexpr uint32_t kNoChain = UINT32_MAX - 1;
  std::vector<uint32_t> readBy(program.values.size(), kUnread);
  for (const Program::Output& output : program.outputs) readBy[output.value] = kNoChain;

  std::vector<ChainDraft> chains;
  for (auto id = static_cast<NodeId>(program.nodes.size()); id-- > 0;) {
    const Node& node = program.nodes[id];
    const size_t linked = linkedInputs(program, node).size();
    uint32_t chain = linked > 0 ? readBy[node.outputs[0]] : kNoChain;
    if (linked > 0 && (chain >= kNoChain || !prependLink(program, chains[chain], id))) {
      chain = static_cast<uint32_t>(chains.size());
      prependLink(program, chains.emplace_back(), id);
    }
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      if (node.inputs[i] == kNoValue) continue;
      uint32_t& reader = readBy[node.inputs[i]];
      reader = i < linked && (reader == kUnread || reader == chain) ? chain : kNoChain;
    }
  }
  return chains;
}

ElementwiseChain compileChain(const Program& program, const ChainDraft& draft) {
  ElementwiseChain chain;
  ValueIds ids = draft.inputs;
  SmallVector<BlockProgram::Value, 8> values;
  for (const ValueId id : ids) values.push_back(chain.addInput(program.values[id].type.dtype));
  for (size_t link = draft.links.size(); link-- > 0;) {
    const Node& node = program.nodes[draft.links[link]];
    ElementwiseChain::LinkInputs arguments;
    size_t count = 0;
    for (const ValueId id : linkedInputs(program, node)) {
      if (id != kNoValue) arguments[count] = values[std::ranges::find(ids, id) - ids.begin()];
      ++count;
    }
    ids.push_back(node.outputs[0]);
    values.push_back(chain.addLink(node.op, arguments, program.values[ids.back()].type.dtype));
  }
  chain.finish(values.back());
  return chain;
}

}  // namespace

void chainElementwise(Program& program) {
  for (const ChainDraft& draft : draftChains(program)) {
    if (draft.links.size() == 1) continue;
    Op chain = compileChain(program, draft);
    Node& last = program.nodes[draft.links[0]];
    last.op = std::move(chain);
    last.inputs = draft.inputs;
  }
  removeDeadNodes(program);
}

}  // namespace stridewise
