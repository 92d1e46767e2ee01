#pragma once

#include <string_view>
#include <vector>

#include "shape/extents.h"

namespace stridewise::onnx {

/// An `AttributeProto`, not yet decoded. Each `read` throws a `Model` error for another type.
class Attribute {
 public:
  explicit Attribute(std::string_view message);

  std::string_view name() const { return name_; }
  bool isGraph() const;
  bool isTensor() const;
  size_t encodedSize() const { return message_.size(); }
  /// In a function, the name of the caller's attribute that gives its value; otherwise empty.
  std::string_view reference() const { return reference_; }
  Attribute renamed(std::string_view name) const;

  void read(int64_t& value) const;
  void read(bool& value) const;
  void read(float& value) const;
  void read(std::string_view& value) const;
  void read(Ints& values) const;
  void read(std::vector<float>& values) const;
  void read(std::vector<std::string_view>& values) const;
  /// The `TensorProto`, `SparseTensorProto`, `GraphProto` or `TypeProto`.
  std::string_view tensorMessage() const;
  std::string_view sparseTensorMessage() const;
  std::string_view graphMessage() const;
  std::string_view typeMessage() const;

 private:
  /// The message, if the value is in the field `tag`.
  std::string_view fieldsFor(uint32_t tag, std::string_view typeName) const;
  std::string_view bytesAt(uint32_t tag, std::string_view typeName) const;

  std::string_view message_;
  std::string_view name_;
  std::string_view reference_;
  uint32_t valueTag_ = 0;
};

}  // namespace stridewise::onnx
