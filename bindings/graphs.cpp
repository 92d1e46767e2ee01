#include <emscripten/bind.h>

#include <algorithm>

#include "graph/run/graph.h"
#include "handles.h"
#include "tensor/container.h"

// Describing and running a graph.
namespace stridewise::bindings {
namespace {

/// The inputs, how many of them have no default, and the names of the outputs.
void graphPorts(MessageReader& request, Reply& reply) {
  const Graph& graph = *readShared<Graph>(request);
  const Signature& signature = graph.signature();
  reply.number(signature.names().size());
  for (size_t i = 0; i < signature.names().size(); ++i) {
    reply.string(signature.names()[i]);
    reply.type(signature.types()[i]);
  }
  reply.number(signature.requiredCount());
  reply.number(graph.program().outputs.size());
  for (const Program::Output& output : graph.program().outputs) reply.string(output.name);
}

void graphOutputTypes(MessageReader& request, Reply& reply) {
  Graph& graph = *readShared<Graph>(request);
  const std::vector<std::string> declared = arithmeticNamesOf(graph.program());
  for (const Type& type : graph.outputTypes()) reply.type(type, declared);
}

void graphDescription(MessageReader& request, Reply& reply) {
  const ModelDescription& description = readShared<Graph>(request)->source().description;
  reply.ports(description.outputs);
  reply.number(description.metadata.size());
  for (const auto& [key, value] : description.metadata) {
    reply.string(key);
    reply.string(value);
  }
  reply.string(description.producer);
}

class NodeWriter {
 public:
  NodeWriter(const Graph& graph, Reply& reply)
      : declared_(arithmeticNamesOf(graph.program())),
        assumesSizes_(graph.signature().assumesSizes()),
        reply_(&reply) {}

  /// Each node, and within it the nodes of its subgraphs.
  void write(const Program& program) const {
    reply_->number(program.nodes.size());
    for (const Node& node : program.nodes) {
      reply_->string(node.op.name());
      reply_->string(node.name);
      writeValues(program, node.inputs);
      writeValues(program, node.outputs);
      reply_->number(node.subgraphs.size());
      for (const Program& subgraph : node.subgraphs) {
        reply_->string(subgraph.role);
        write(subgraph);
      }
    }
  }

 private:
  void writeValues(const Program& program, const ValueIds& ids) const {
    reply_->number(ids.size() - static_cast<size_t>(std::ranges::count(ids, kNoValue)));
    for (const ValueId id : ids) {
      if (id == kNoValue) continue;
      Type type = program.values[id].type;
      // That an axis is not empty is only assumed.
      for (Dim& size : type.dims) {
        if (assumesSizes_ && !size.isKnown() && !size.isNamed())
          size = Dim::bounded(0, size.bounds().max);
      }
      reply_->string(program.values[id].name);
      reply_->type(type, declared_);
    }
  }

  std::vector<std::string> declared_;
  bool assumesSizes_;
  Reply* reply_;
};

void graphNodes(MessageReader& request, Reply& reply) {
  const Graph& graph = *readShared<Graph>(request);
  NodeWriter(graph, reply).write(graph.program());
}

/// One for each input, in order.
std::vector<Tensor> readFeeds(MessageReader& request, const Signature& signature) {
  std::vector<Tensor> feeds(signature.types().size());
  for (size_t i = 0; i < feeds.size(); ++i) {
    MessageReader ahead = request;
    const auto kind = ahead.next<PortKind>();
    if (kind > PortKind::Absent) {
      feeds[i] = requireTensor(peekObject(request));
      continue;
    }
    request = ahead;
    if (kind == PortKind::Absent) feeds[i] = absentValue();
    if (kind != PortKind::Sequence) continue;
    std::vector<Tensor> elements(request.next<size_t>());
    for (Tensor& element : elements) element = readTensor(request);
    feeds[i] = sequenceOf(signature.types()[i].dtype, elements);
  }
  return feeds;
}

/// Replies with the kind of each output that was wanted, and then its handles.
void runGraph(MessageReader& request, Reply& reply) {
  Graph& graph = *readShared<Graph>(request);
  std::vector<Tensor> feeds = readFeeds(request, graph.signature());
  const auto unknown = request.next<std::vector<std::string>>();
  std::vector<Tensor> outputs =
      graph.run(feeds, request.next<Wanted>(), unknown, Graph::Caches::Growing);
  size_t count = 0;
  for (const Tensor& output : outputs)
    count += 2 + (output && isSequence(output) ? output.size() : 0);
  reserveHandles(count, reply);
  for (Tensor& output : outputs) {
    if (!output) {
      reply.number(PortKind::NotGiven);
    } else if (isAbsent(output)) {
      reply.number(PortKind::Absent);
    } else if (isSequence(output)) {
      reply.number(PortKind::Sequence);
      reply.number(output.size());
      for (const Tensor& element : elementsOfSequence(output)) handOver(Tensor(element), reply);
    } else {
      reply.number(0);
      handOver(std::move(output), reply);
    }
  }
}

/// Replies with the nodes that ran, and then the seconds of each.
void profileGraph(MessageReader& request, Reply& reply) {
  Graph& graph = *readShared<Graph>(request);
  std::vector<Tensor> feeds = readFeeds(request, graph.signature());
  const Graph::Profile profile = graph.profile(feeds, request.next<std::vector<std::string>>());
  NodeWriter(graph, reply).write(*profile.program);
  for (const double seconds : profile.seconds) reply.number(seconds);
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

/// Another handle to the same graph.
void shareGraph(MessageReader& request, Reply& reply) {
  handOver(readShared<Graph>(request), reply);
}

}  // namespace

EMSCRIPTEN_BINDINGS(graphs) {
  expose<graphPorts>("graphPorts");
  expose<graphOutputTypes>("graphOutputTypes");
  expose<graphDescription>("graphDescription");
  expose<graphNodes>("graphNodes");
  expose<runGraph>("runGraph");
  expose<profileGraph>("profileGraph");
  expose<shareGraph>("shareGraph");
  expose<retypeGraph>("retypeGraph");
}

}  // namespace stridewise::bindings
