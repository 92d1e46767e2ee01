#include "trace.h"

#include <emscripten/bind.h>

#include <cstring>

#include "graph/run/graph.h"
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

void endTrace(MessageReader& request, Reply& reply) {
  const std::shared_ptr<Trace> trace = readShared<Trace>(request);
  for (auto left = request.next<size_t>(); left > 0; --left) {
    auto name = request.next<std::string>();
    trace->builder().addOutput(std::move(name),
                               trace->valueOf({&readObject(request), std::nullopt}));
  }
  handOver(std::make_shared<Graph>(std::move(trace->builder().program()), request.next<bool>()),
           reply);
}

}  // namespace

std::shared_ptr<Trace> Trace::of(const Symbol& symbol) {
  std::shared_ptr<Trace> trace = symbol.trace.lock();
  if (!trace) fail(ErrorCode::State, "a symbolic value was used outside its graph's function");
  return trace;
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
  expose<endTrace>("endTrace");
}

}  // namespace stridewise::bindings
