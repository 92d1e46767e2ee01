#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include "graph/ir/program.h"
#include "message.h"

namespace stridewise {
class Graph;
}  // namespace stridewise

// JavaScript holds integers into one table: an embind class handle costs seven times as much.
namespace stridewise::bindings {

class Trace;

using Handle = uint32_t;

/// A value of a graph that is being traced.
struct Symbol {
  std::weak_ptr<Trace> trace;
  ValueId id;
};

struct FreeSlot {
  Handle next;
};

using Object =
    std::variant<FreeSlot, Tensor, Symbol, std::shared_ptr<Trace>, std::shared_ptr<Graph>>;

/// After this, that many objects can be handed over without failing, and so without leaking.
void reserveHandles(size_t count, Reply& reply);

/// Gives the object to JavaScript. Nothing that can fail may follow, unless it was reserved.
void handOver(Object object, Reply& reply);
void handOver(Tensor&& tensor, Reply& reply);

/// Reads a handle. The reference lasts until the next `reserveHandles` or `handOver`.
/// A cache that a graph left growing becomes a contiguous tensor of its own here, so no program can
/// tell that it shared its storage.
const Object& readObject(MessageReader& request);

/// The same with no such copy, for what neither writes to the tensor nor lets a view of it out.
const Object& peekObject(MessageReader& request);

/// Throws for a symbolic value, which has no elements.
const Tensor& requireTensor(const Object& object);

inline const Tensor& readTensor(MessageReader& request) {
  return requireTensor(readObject(request));
}

/// Reads the handle of a graph or a trace.
template <class T>
const std::shared_ptr<T>& readShared(MessageReader& request) {
  const auto* shared = std::get_if<std::shared_ptr<T>>(&readObject(request));
  if (shared == nullptr) fail(ErrorCode::Value, "the argument is not a graph");
  return *shared;
}

}  // namespace stridewise::bindings
