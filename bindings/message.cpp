#include "message.h"

#include <emscripten/bind.h>

#include <array>
#include <cstring>
#include <new>
#include <stdexcept>

#include "base/error.h"
#include "shape/expression.h"

namespace stridewise::bindings {
namespace {

std::vector<double> requestSlots;
Reply replySlots;

/// Reporting an error must not need memory, so its reply is static and a long message is cut.
uintptr_t errorReply(ErrorCode code, std::string_view message) {
  static std::array<double, 2048> slots;
  message = message.substr(0, (slots.size() - 2) * sizeof(double));
  slots[0] = 1 + static_cast<int>(code);
  slots[1] = static_cast<double>(message.size());
  std::memcpy(&slots[2], message.data(), message.size());
  return reinterpret_cast<uintptr_t>(slots.data());
}

/// Keeps what was written so far. Gives the address, or 0 when memory has run out.
uintptr_t growRequest(size_t slots) {
  try {
    requestSlots.resize(slots);
  } catch (const std::exception&) {
    return 0;
  }
  return reinterpret_cast<uintptr_t>(requestSlots.data());
}

Dim readDim(MessageReader& request) {
  const auto tag = request.next<DimTag>();
  if (tag == DimTag::Named) return Dim::named(request.next<std::string>());
  const auto min = request.next<int64_t>();
  if (tag == DimTag::Known) return min;
  const auto max = request.next<int64_t>();
  // No size fits such bounds, so the least one stands for them and is refused with the type.
  return min > kMaxElements ? min : Dim::bounded(min, std::min(max, kMaxElements));
}

}  // namespace

void Reply::string(std::string_view value) {
  number(value.size());
  const size_t start = slots_.size();
  slots_.resize(start + ceilDiv(value.size(), sizeof(double)));
  value.copy(reinterpret_cast<char*>(slots_.data() + start), value.size());
}

std::vector<std::string> arithmeticNamesOf(const Program& program) {
  std::vector<std::string> names;
  for (const ValueId id : program.inputs) {
    for (const Dim& size : program.values[id].type.dims) {
      const Atom* atom = soleAtom(size, Atom::Kind::Name);
      if (atom != nullptr && readsAsArithmetic(atom->name)) names.push_back(atom->name);
    }
  }
  return names;
}

std::string labelOf(const Dim& size, const std::vector<std::string>& declared) {
  std::string label = text(size);
  if (soleAtom(size, Atom::Kind::Name) != nullptr) return label;
  while (std::ranges::find(declared, label) != declared.end()) label = text('(', label, ')');
  return label;
}

void Reply::ports(const std::vector<Port>& ports) {
  number(ports.size());
  for (const Port& port : ports) {
    string(port.name);
    number(port.type.has_value());
    if (port.type) type(*port.type);
  }
}

void Reply::type(const Type& type, const std::vector<std::string>& declared) {
  number(type.dtype);
  number(type.sequence != Sequence::No);
  number(type.optional);
  number(type.ranked);
  if (type.ranked) number(type.rank());
  for (const Dim& dim : type.dims) {
    if (dim.isKnown()) {
      number(DimTag::Known);
      number(dim.value());
    } else if (dim.isNamed()) {
      number(DimTag::Named);
      string(labelOf(dim, declared));
    } else {
      number(DimTag::Bounded);
      number(std::max<int64_t>(dim.bounds().min, 0));
      number(dim.bounds().max);
    }
  }
}

Type readType(MessageReader& request) {
  Type type{request.next<DType>(), {}, request.next<bool>()};
  for (size_t left = type.ranked ? request.next<size_t>() : 0; left > 0; --left) {
    type.dims.push_back(readDim(request));
  }
  type.checkLimits();
  return type;
}

uintptr_t serve(Command command, size_t length) {
  try {
    MessageReader request({requestSlots.data(), length});
    replySlots.clear();
    replySlots.number(0);
    command(request, replySlots);
    return reinterpret_cast<uintptr_t>(replySlots.data());
  } catch (const Error& error) {
    return errorReply(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return errorReply(ErrorCode::Memory, "out of memory");
  } catch (const std::length_error&) {
    return errorReply(ErrorCode::Memory, "out of memory");
  }
}

void expose(const char* name, uintptr_t (*entry)(size_t)) { emscripten::function(name, entry); }

EMSCRIPTEN_BINDINGS(message) { expose("growRequest", growRequest); }

}  // namespace stridewise::bindings
