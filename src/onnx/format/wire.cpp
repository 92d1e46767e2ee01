#include "onnx/format/wire.h"

#include <cstring>
#include <protozero/varint.hpp>

#include "base/error.h"

namespace stridewise::onnx {
namespace {

[[noreturn]] void failMalformed(std::string_view why) {
  fail(ErrorCode::Model, "the file is truncated or corrupt: ", why);
}

std::string_view payloadOf(const Field& field, WireType expected) {
  if (field.wireType != expected) failMalformed(text("field ", field.tag, " has the wrong type"));
  return field.payload;
}

}  // namespace

uint64_t takeVarint(std::string_view& bytes) {
  const char* position = bytes.data();
  try {
    const uint64_t value = protozero::decode_varint(&position, position + bytes.size());
    bytes.remove_prefix(static_cast<size_t>(position - bytes.data()));
    return value;
  } catch (const protozero::exception&) {
    failMalformed("a number has no end");
  }
}

FieldHeader takeFieldHeader(std::string_view& bytes) {
  const uint64_t key = takeVarint(bytes);
  if (key < 8 || key > UINT32_MAX) failMalformed("a field has no valid number");
  const auto tag = static_cast<uint32_t>(key >> 3);
  const auto wireType = static_cast<WireType>(key & 7);
  switch (wireType) {
    case WireType::varint: {
      std::string_view rest = bytes;
      takeVarint(rest);
      return {tag, wireType, bytes.size() - rest.size()};
    }
    case WireType::length_delimited:
      return {tag, wireType, takeVarint(bytes)};
    case WireType::fixed32:
      return {tag, wireType, 4};
    case WireType::fixed64:
      return {tag, wireType, 8};
    default:
      failMalformed("a field has no valid type");
  }
}

std::optional<Field> takeField(std::string_view& message) {
  if (message.empty()) return std::nullopt;
  const FieldHeader header = takeFieldHeader(message);
  if (header.payloadBytes > message.size()) failMalformed("a field is longer than its message");
  const std::string_view payload = message.substr(0, static_cast<size_t>(header.payloadBytes));
  message.remove_prefix(payload.size());
  return Field{header.tag, header.wireType, payload};
}

std::string_view bytesOfField(std::string_view message, uint32_t tag) {
  std::string_view value;
  while (const auto field = takeField(message)) {
    if (field->tag == tag) value = field->bytes();
  }
  return value;
}

std::vector<std::string_view> bytesOfFields(std::string_view message, uint32_t tag) {
  std::vector<std::string_view> values;
  while (const auto field = takeField(message)) {
    if (field->tag == tag) values.push_back(field->bytes());
  }
  return values;
}

int64_t Field::integer() const {
  std::string_view encoded = payloadOf(*this, WireType::varint);
  return static_cast<int64_t>(takeVarint(encoded));
}

float Field::real() const {
  float value = 0;
  std::memcpy(&value, payloadOf(*this, WireType::fixed32).data(), sizeof value);
  return value;
}

std::string_view Field::bytes() const { return payloadOf(*this, WireType::length_delimited); }

std::string_view Field::repeated(WireType element) const {
  return wireType == element ? payload : bytes();
}

Ints intsOfFields(std::string_view message, uint32_t tag) {
  Ints values;
  while (const auto field = takeField(message)) {
    if (field->tag != tag) continue;
    for (std::string_view encoded = field->repeated(WireType::varint); !encoded.empty();) {
      values.push_back(static_cast<int64_t>(takeVarint(encoded)));
    }
  }
  return values;
}

}  // namespace stridewise::onnx
