#include <emscripten/bind.h>

#include "ops/core/eager.h"
#include "ops/registry.h"
#include "trace.h"

// Calling an operator.
namespace stridewise::bindings {
namespace {

using ArgumentList = SmallVector<Argument, 4>;

Argument readArgument(MessageReader& request) {
  switch (request.next<OperandTag>()) {
    case OperandTag::Omitted:
      return {};
    case OperandTag::Handle:
      return {&readObject(request), std::nullopt};
    case OperandTag::Number:
      return {nullptr, request.next<double>()};
    case OperandTag::BigInt:
      break;
  }
  const auto high = request.next<int64_t>();
  const uint64_t bits = (static_cast<uint64_t>(high) << 32) | request.next<uint32_t>();
  return {nullptr, high >> 31 > 0 ? WeakScalar(bits) : WeakScalar(static_cast<int64_t>(bits))};
}

void runNow(const Op& op, const ArgumentList& arguments, Reply& reply) {
  PeerDType peers;
  SmallVector<const Tensor*, 4> inputs;
  for (const Argument& argument : arguments) {
    inputs.push_back(argument.object != nullptr ? &requireTensor(*argument.object) : nullptr);
    if (inputs.back() != nullptr) peers.add(inputs.back()->dtype());
  }
  SmallVector<Tensor, 4> scalars;
  scalars.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (const std::optional<WeakScalar>& scalar = arguments[i].scalar) {
      scalars.push_back(peers.resolve(*scalar, op.numberUse(i)));
      inputs[i] = &scalars.back();
    }
  }
  Tensors results = evaluateAll(op, inputs);
  reply.number(results.size());
  reserveHandles(results.size(), reply);
  for (Tensor& result : results) handOver(std::move(result), reply);
}

void apply(MessageReader& request, Reply& reply) {
  const auto mayTrace = request.next<bool>();
  ArgumentList arguments(request.next<size_t>());
  for (Argument& argument : arguments) argument = readArgument(request);
  const Op op = registeredOps()[request.next<size_t>()](request);
  if (!request.atEnd()) fail(ErrorCode::Value, "the call has too many attributes");
  const Argument* symbolic = std::ranges::find_if(arguments, &Argument::symbol);
  if (mayTrace && symbolic != arguments.end()) {
    traceCall(*symbolic->symbol(), op, arguments, reply);
  } else {
    runNow(op, arguments, reply);
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(operators) { expose<apply>("apply"); }

}  // namespace stridewise::bindings
