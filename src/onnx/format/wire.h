#pragma once

#include <cstdint>
#include <optional>
#include <protozero/types.hpp>
#include <string_view>
#include <vector>

#include "shape/extents.h"

// The protocol buffer wire format, over protozero's varints. Its `pbf_reader` is not fit for
// hostile files: it asserts on bad tags, and its bounds check wraps round on a 32-bit target.
namespace stridewise::onnx {

using WireType = protozero::pbf_wire_type;

/// Takes one varint from the front of `bytes`.
uint64_t takeVarint(std::string_view& bytes);

/// What comes before the payload of a field.
struct FieldHeader {
  static constexpr size_t kMaxBytes = 20;

  uint32_t tag = 0;
  WireType wireType = WireType::varint;
  uint64_t payloadBytes = 0;
};

/// Takes one from the front of `bytes`. A varint field's value counts as its payload.
FieldHeader takeFieldHeader(std::string_view& bytes);

/// One field of a message. Each accessor throws a `Model` error for another wire type.
struct Field {
  uint32_t tag;
  WireType wireType;
  std::string_view payload;

  int64_t integer() const;
  float real() const;
  /// A string, bytes or a message.
  std::string_view bytes() const;
  /// The encoded values of a repeated field of such elements, packed or not.
  std::string_view repeated(WireType element) const;
};

/// Takes the next field from the front of `message`, if there is one.
std::optional<Field> takeField(std::string_view& message);

/// The string, bytes or message in the field `tag`; empty if there is none.
std::string_view bytesOfField(std::string_view message, uint32_t tag);

/// Those in each field `tag`.
std::vector<std::string_view> bytesOfFields(std::string_view message, uint32_t tag);

/// The integers of the repeated field `tag`.
Ints intsOfFields(std::string_view message, uint32_t tag);

}  // namespace stridewise::onnx
