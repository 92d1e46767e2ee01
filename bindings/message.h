#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "graph/run/model.h"
#include "ops/core/message_reader.h"

// JavaScript and C++ talk through two blocks of doubles on the heap, a request and a reply: that
// costs a tenth of converting arrays through embind. js/runtime/message.ts is the other end.
namespace stridewise::bindings {

/// What precedes each input of a call, and each size of a type.
enum class OperandTag : uint8_t { Omitted, Handle, Number, BigInt };
enum class DimTag : uint8_t { Known, Named, Bounded };

/// A feed or an output is a handle, or one of these. A sequence goes on with a list of handles.
enum class PortKind : int8_t { Absent = -1, Sequence = -2, NotGiven = -3 };

class Reply {
 public:
  template <class T>
  void number(T value) {
    slots_.push_back(static_cast<double>(value));
  }
  void address(const void* pointer) { number(reinterpret_cast<uintptr_t>(pointer)); }
  void string(std::string_view value);
  /// A derived size that would read like one of the `declared` names is put in parentheses.
  void type(const Type& type, const std::vector<std::string>& declared = {});
  void ports(const std::vector<Port>& ports);

  /// After this, that many numbers can be added without failing.
  void reserve(size_t count) { slots_.reserve(slots_.size() + count); }
  void clear() { slots_.clear(); }
  const double* data() const { return slots_.data(); }

 private:
  std::vector<double> slots_;
};

/// Those names of the inputs' sizes that a derived size could also read like.
std::vector<std::string> arithmeticNamesOf(const Program& program);

/// What users call a size that has a name or is derived from names.
std::string labelOf(const Dim& size, const std::vector<std::string>& declared);

Type readType(MessageReader& request);

using Command = void (*)(MessageReader& request, Reply& reply);

/// Runs a command on the first `length` slots of the request, and gives the address of the reply.
/// That starts with 0, or with 1 + an error's code and then its message.
uintptr_t serve(Command command, size_t length);

/// Exposes a command to JavaScript. Call it inside `EMSCRIPTEN_BINDINGS`.
void expose(const char* name, uintptr_t (*entry)(size_t));

template <Command command>
void expose(const char* name) {
  expose(name, [](size_t length) { return serve(command, length); });
}

}  // namespace stridewise::bindings
