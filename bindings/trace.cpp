#include "trace.h"

#include <emscripten/bind.h>

#include <cstring>

#include "graph/run/graph.h"
#include "graph/run/inline.h"
#include "kernels/copy/copy.h"
#include "ops/layout/shape_of.h"

namespace stridewise::bindings {
namespace {

void handOverSymbols(const std::shared_ptr<Trace>& trace, const ValueIds& ids, Reply& reply) {
  reply.number(ids.size());
  reserveHandles(ids.size(), reply);
  for (const ValueId id : ids) handOver(Symbol{trace, id}, reply);
}

/// Replies with a symbol for each input, then the trace.
void beginTrace(MessageReader& request, Reply& reply) {
  const auto trace = std::make_shared<Trace>();
  ValueIds inputs;
  for (auto left = request.next<size_t>(); left > 0; --left) {
    auto name = request.next<std::string>();
    inputs.push_back(trace->builder().addInput(std::move(name), readType(request)));
  }
  reserveHandles(inputs.size() + 2, reply);
  handOverSymbols(trace, inputs, reply);
  handOver(trace, reply);
}

/// Replies with the size that prints as that name, read from the first value that has it.
void traceSize(MessageReader& request, Reply& reply) {
  const std::shared_ptr<Trace> trace = readShared<Trace>(request);
  const auto name = request.next<std::string>();
  const std::vector<Value>& values = trace->builder().program().values;
  const std::vector<std::string> declared = arithmeticNamesOf(trace->builder().program());
  for (ValueId id = 0; id < values.size(); ++id) {
    const Dims& dims = values[id].type.dims;
    const Dim* found = std::ranges::find_if(
        dims, [&](const Dim& dim) { return dim.isNamed() && labelOf(dim, declared) == name; });
    if (found == dims.end()) continue;
    const int64_t axis = found - dims.begin();
    handOver(Symbol{trace, trace->builder().add(ShapeOf{axis, axis + 1}, {id})[0]}, reply);
    return;
  }
  fail(ErrorCode::Value, "no dimension of this graph is named '", name, "'");
}

/// Replies with the tensor as a symbolic value, or with the symbol again.
void traceValue(MessageReader& request, Reply& reply) {
  const std::shared_ptr<Trace> trace = readShared<Trace>(request);
  handOver(Symbol{trace, trace->valueOf({&readObject(request), std::nullopt})}, reply);
}

/// Takes what `runGraph` does. Replies with whether a feed is symbolic; if so, the graph has been
/// added to that feed's, and its outputs follow as they do there.
void traceRun(MessageReader& request, Reply& reply) {
  const Graph& graph = *readShared<Graph>(request);
  std::vector<Argument> feeds(graph.signature().types().size());
  for (size_t i = 0; i < feeds.size(); ++i) {
    // A sequence or an optional has no symbolic form.
    if (graph.signature().types()[i].isContainer()) return reply.number(false);
    MessageReader ahead = request;
    if (ahead.next<PortKind>() > PortKind::Absent) feeds[i].object = &readObject(request);
    request = ahead;
  }
  const auto symbolic = std::ranges::find_if(feeds, &Argument::symbol);
  reply.number(symbolic != feeds.end());
  if (symbolic == feeds.end()) return;
  for (const auto& name : request.next<std::vector<std::string>>()) graph.signature().placeOf(name);
  const auto wanted = request.next<Wanted>();

  const std::shared_ptr<Trace> trace = Trace::of(*symbolic->symbol());
  ValueIds inputs;
  for (const Argument& feed : feeds) inputs.push_back(trace->valueOf(feed));
  ValueIds outputs = trace->call(graph, inputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!wanted.empty() && !wanted[i]) {
      outputs[i] = kNoValue;
    } else if (trace->builder().program().values[outputs[i]].type.isContainer()) {
      fail(ErrorCode::Value, "output '", graph.program().outputs[i].name,
           "' is no tensor, so it has no symbolic form; leave it out of `outputs`");
    }
  }
  reserveHandles(2 * outputs.size(), reply);
  for (const ValueId id : outputs) {
    reply.number(id == kNoValue ? PortKind::NotGiven : PortKind{});
    if (id != kNoValue) handOver(Symbol{trace, id}, reply);
  }
}

void endTrace(MessageReader& request, Reply& reply) {
  const std::shared_ptr<Trace> trace = readShared<Trace>(request);
  for (auto left = request.next<size_t>(); left > 0; --left) {
    auto name = request.next<std::string>();
    trace->builder().addOutput(std::move(name),
                               trace->valueOf({&readObject(request), std::nullopt}));
  }
  handOver(std::make_shared<Graph>(trace->finish(), request.next<bool>()), reply);
}

}  // namespace

std::shared_ptr<Trace> Trace::of(const Symbol& symbol) {
  std::shared_ptr<Trace> trace = symbol.trace.lock();
  if (!trace) fail(ErrorCode::State, "a symbolic value was used outside its graph's function");
  return trace;
}

ValueIds Trace::call(const Graph& graph, const ValueIds& feeds) {
  callsModel_ = callsModel_ || graph.source().followsOnnx;
  return inlineGraph(builder_.program(), graph, feeds);
}

Model Trace::finish() {
  Model model(std::move(builder_.program()));
  model.followsOnnx = callsModel_;
  model.enforcesNames = true;
  return model;
}

ValueId Trace::valueOf(const Argument& argument) {
  if (argument.scalar) return builder_.addScalar(*argument.scalar);
  if (argument.object == nullptr) return kNoValue;
  const Symbol* symbol = argument.symbol();
  if (symbol == nullptr) return capture(requireTensor(*argument.object));
  if (of(*symbol).get() != this)
    fail(ErrorCode::Value, "a symbolic value belongs to another graph");
  return symbol->id;
}

ValueId Trace::capture(const Tensor& tensor) {
  Tensor snapshot = kernels::copyOf(tensor);
  ValueId& id = snapshots_.try_emplace(tensor.bytes(), kNoValue).first->second;
  const Tensor* earlier = builder_.program().constantOf(id);
  if (earlier == nullptr || earlier->type() != snapshot.type() ||
      std::memcmp(earlier->bytes(), snapshot.bytes(), snapshot.storage().bytes()) != 0) {
    id = builder_.addConstant("constant", std::move(snapshot));
  }
  return id;
}

void traceCall(const Symbol& symbol, const Op& op, std::span<const Argument> arguments,
               Reply& reply) {
  const std::shared_ptr<Trace> trace = Trace::of(symbol);
  ValueIds inputs;
  for (const Argument& argument : arguments) inputs.push_back(trace->valueOf(argument));
  handOverSymbols(trace, trace->builder().add(op, std::move(inputs)), reply);
}

EMSCRIPTEN_BINDINGS(trace) {
  expose<beginTrace>("beginTrace");
  expose<traceSize>("traceSize");
  expose<traceValue>("traceValue");
  expose<traceRun>("traceRun");
  expose<endTrace>("endTrace");
}

}  // namespace stridewise::bindings
