#include <emscripten/bind.h>

#include "trace.h"

// Making tensors and reaching their elements.
namespace stridewise::bindings {
namespace {

void allocate(MessageReader& request, Reply& reply) {
  const auto dtype = request.next<DType>();
  const auto sizes = request.next<Ints>();
  Tensor tensor = Tensor::empty(dtype, Type{dtype, {sizes.begin(), sizes.end()}}.extents());
  reply.address(tensor.bytes());
  handOver(std::move(tensor), reply);
}

void describe(MessageReader& request, Reply& reply) {
  const Object& object = peekObject(request);
  if (const auto* symbol = std::get_if<Symbol>(&object)) {
    const Program& program = Trace::of(*symbol)->builder().program();
    reply.type(program.values[symbol->id].type, arithmeticNamesOf(program));
  } else {
    reply.type(requireTensor(object).type());
  }
}

/// The address of the elements, or 0 unless they are row-major.
void locate(MessageReader& request, Reply& reply) {
  const Tensor& tensor = readTensor(request);
  reply.address(tensor.isContiguous() ? tensor.bytes() : nullptr);
}

/// It only peeks, since reading a growing cache would give that a storage of its own.
void sharesMemory(MessageReader& request, Reply& reply) {
  const Tensor& a = requireTensor(peekObject(request));
  const Tensor& b = requireTensor(peekObject(request));
  reply.number(a.storage() == b.storage());
}

/// One element, as a number and as the halves of a 64-bit integer.
void element(MessageReader& request, Reply& reply) {
  const Tensor& tensor = readTensor(request);
  const auto position = request.next<Index>();
  const auto bits = tensor.element<uint64_t>(position);
  reply.number(tensor.element<double>(position));
  reply.number(bits >> 32);
  reply.number(static_cast<uint32_t>(bits));
}

int promoteCodes(int a, int b) {
  return static_cast<int>(promote(static_cast<DType>(a), static_cast<DType>(b)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(tensors) {
  expose<allocate>("allocate");
  expose<describe>("describe");
  expose<locate>("locate");
  expose<sharesMemory>("sharesMemory");
  expose<element>("element");
  emscripten::function("promote", promoteCodes);
}

}  // namespace stridewise::bindings
