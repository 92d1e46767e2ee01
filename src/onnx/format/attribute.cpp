#include "onnx/format/attribute.h"

#include "base/error.h"
#include "onnx/format/schema.h"
#include "onnx/format/wire.h"

namespace stridewise::onnx {

Attribute::Attribute(std::string_view message) : message_(message) {
  using namespace schema::attribute;
  int64_t type = 0;
  while (const auto field = takeField(message)) {
    if (field->tag == kName) name_ = field->bytes();
    if (field->tag == kType) type = field->integer();
    if (field->tag >= kFloat && field->tag <= kStrings) valueTag_ = field->tag;
    if (field->tag == kReference) reference_ = field->bytes();
  }
  if (name_.empty()) fail(ErrorCode::Model, "an attribute has no name");
  // Writers leave out a zero or an empty list, so the type decides; early ones give no type. The
  // codes of FLOAT to STRINGS are one less than the tags of their fields.
  if (type != 0) valueTag_ = type > 0 && type < kStrings ? static_cast<uint32_t>(type) + 1 : 0;
}

bool Attribute::isGraph() const { return valueTag_ == schema::attribute::kGraph; }

bool Attribute::isTensor() const { return valueTag_ == schema::attribute::kTensor; }

Attribute Attribute::renamed(std::string_view name) const {
  Attribute copy = *this;
  copy.name_ = name;
  return copy;
}

std::string_view Attribute::fieldsFor(uint32_t tag, std::string_view typeName) const {
  if (valueTag_ != tag) fail(ErrorCode::Model, "the attribute '", name_, "' must be ", typeName);
  return message_;
}

std::string_view Attribute::bytesAt(uint32_t tag, std::string_view typeName) const {
  return bytesOfField(fieldsFor(tag, typeName), tag);
}

void Attribute::read(int64_t& value) const {
  value = 0;
  for (auto rest = fieldsFor(schema::attribute::kInt, "an int");
       const auto field = takeField(rest);) {
    if (field->tag == valueTag_) value = field->integer();
  }
}

void Attribute::read(bool& value) const {
  int64_t number = 0;
  read(number);
  value = number != 0;
}

void Attribute::read(float& value) const {
  value = 0;
  std::string_view rest = fieldsFor(schema::attribute::kFloat, "a float");
  while (const auto field = takeField(rest)) {
    if (field->tag == valueTag_) value = field->real();
  }
}

void Attribute::read(std::string_view& value) const {
  value = bytesAt(schema::attribute::kString, "a string");
}

void Attribute::read(Ints& values) const {
  values = intsOfFields(fieldsFor(schema::attribute::kInts, "a list of ints"), valueTag_);
}

void Attribute::read(std::vector<float>& values) const {
  std::string_view rest = fieldsFor(schema::attribute::kFloats, "a list of floats");
  while (const auto field = takeField(rest)) {
    if (field->tag != valueTag_) continue;
    std::string_view encoded = field->repeated(WireType::fixed32);
    if (encoded.size() % sizeof(float) != 0) {
      fail(ErrorCode::Model, "the attribute '", name_, "' ends in part of a float");
    }
    const size_t start = values.size();
    values.resize(start + encoded.size() / sizeof(float));
    encoded.copy(reinterpret_cast<char*>(values.data() + start), encoded.size());
  }
}

void Attribute::read(std::vector<std::string_view>& values) const {
  std::string_view rest = fieldsFor(schema::attribute::kStrings, "a list of strings");
  while (const auto field = takeField(rest)) {
    if (field->tag == valueTag_) values.push_back(field->bytes());
  }
}

std::string_view Attribute::tensorMessage() const {
  return bytesAt(schema::attribute::kTensor, "a tensor");
}

std::string_view Attribute::sparseTensorMessage() const {
  return bytesOfField(message_, schema::attribute::kSparseTensor);
}

std::string_view Attribute::typeMessage() const {
  return bytesOfField(message_, schema::attribute::kTypeValue);
}

std::string_view Attribute::graphMessage() const {
  return bytesAt(schema::attribute::kGraph, "a graph");
}

}  // namespace stridewise::onnx
