#include <emscripten/bind.h>

#include "graph/run/graph.h"
#include "handles.h"

// Describing and running a graph.
namespace stridewise::bindings {
namespace {

template <class Ids>
void describeValues(const Program& program, const Ids& ids, Reply& reply) {
  reply.number(ids.size() - static_cast<size_t>(std::ranges::count(ids, kNoValue)));
  for (const ValueId id : ids) {
    if (id == kNoValue) continue;
    reply.string(program.values[id].name);
    reply.type(program.values[id].type);
  }
}

void graphPorts(MessageReader& request, Reply& reply) {
  const Program& program = readShared<Graph>(request)->program();
  describeValues(program, program.inputs, reply);
  reply.number(program.outputs.size());
  for (const Program::Output& output : program.outputs) {
    reply.string(output.name);
    reply.type(program.values[output.value].type);
  }
}

void graphNodes(MessageReader& request, Reply& reply) {
  const Program& program = readShared<Graph>(request)->program();
  reply.number(program.nodes.size());
  for (const Node& node : program.nodes) {
    reply.string(node.op.name());
    reply.string(node.name);
    describeValues(program, node.inputs, reply);
    describeValues(program, node.outputs, reply);
  }
}

std::vector<Feed> readFeeds(MessageReader& request) {
  std::vector<Feed> feeds(request.next<size_t>());
  for (Feed& feed : feeds) {
    request.read(feed.name);
    feed.tensor = readTensor(request);
  }
  return feeds;
}

void runGraph(MessageReader& request, Reply& reply) {
  Graph& graph = *readShared<Graph>(request);
  std::vector<Tensor> outputs = graph.run(readFeeds(request));
  reserveHandles(outputs.size(), reply);
  for (Tensor& output : outputs) handOver(std::move(output), reply);
}

void profileGraph(MessageReader& request, Reply& reply) {
  const Graph& graph = *readShared<Graph>(request);
  for (const double seconds : graph.profile(readFeeds(request))) reply.number(seconds);
}

void retypeGraph(MessageReader& request, Reply& reply) {
  const Graph& graph = *readShared<Graph>(request);
  std::vector<Graph::Retyped> inputs(request.next<size_t>());
  for (Graph::Retyped& input : inputs) {
    request.read(input.name);
    input.type = readType(request);
  }
  handOver(std::make_shared<Graph>(graph.withInputs(inputs)), reply);
}

}  // namespace

EMSCRIPTEN_BINDINGS(graphs) {
  expose<graphPorts>("graphPorts");
  expose<graphNodes>("graphNodes");
  expose<runGraph>("runGraph");
  expose<profileGraph>("profileGraph");
  expose<retypeGraph>("retypeGraph");
}

}  // namespace stridewise::bindings
