#include "onnx/format/types.h"

#include <array>

#include "onnx/format/schema.h"
#include "onnx/format/unsupported.h"
#include "onnx/format/wire.h"

namespace stridewise::onnx {
namespace {

constexpr int64_t kBFloat16Code = 16;

[[noreturn]] void refuseCode(int64_t code) {
  constexpr std::array kFrom14{"complex64",      "complex128", "bfloat16",       "float8e4m3fn",
                               "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz", "uint4",
                               "int4",           "float4e2m1", "float8e8m0",     "uint2",
                               "int2",           "float6e2m3", "float6e3m2"};
  if (code - 14 < std::ssize(kFrom14))
    unsupported("dtype ", kFrom14[static_cast<size_t>(code - 14)]);
  unsupported("dtype number ", code);
}

/// Exporters also write "unknown" as -1, or as a name that is no name.
Dim readDim(std::string_view message) {
  while (const auto field = takeField(message)) {
    if (field->tag == schema::dim::kValue && field->integer() >= 0) return field->integer();
    if (field->tag == schema::dim::kParam) {
      const std::string_view name = field->bytes();
      if (!name.empty() && name != "?" && name != "*") return Dim::named(name);
    }
  }
  return Dim::unknown();
}

Type readTensorType(std::string_view message) {
  Type type = Type::unranked(DType::Float32);
  int64_t code = 0;
  while (const auto field = takeField(message)) {
    if (field->tag == schema::tensor_type::kElementType) code = field->integer();
    if (field->tag != schema::tensor_type::kShape) continue;
    type.ranked = true;
    for (std::string_view shape = field->bytes(); const auto dim = takeField(shape);) {
      if (dim->tag != schema::shape::kDim) continue;
      checkRank(type.rank() + 1);
      type.dims.push_back(readDim(dim->bytes()));
    }
  }
  type.dtype = dtypeFromCode(code);
  return type;
}

}  // namespace

std::optional<NarrowType> narrowTypeFromCode(int64_t code) {
  if (code < kBFloat16Code || code > kBFloat16Code + static_cast<int>(NarrowType::Int2)) {
    return std::nullopt;
  }
  return static_cast<NarrowType>(code - kBFloat16Code);
}

void refuseNarrowType(NarrowType type) { refuseCode(kBFloat16Code + static_cast<int>(type)); }

DType dtypeFromCode(int64_t code) {
  using enum DType;
  constexpr std::array kFrom1{Float32, UInt8, Int8, UInt16, Int16, Int32, Int64};
  constexpr std::array kFrom9{Bool, Float16, Float64, UInt32, UInt64};
  if (code < 1) fail(ErrorCode::Model, "a dtype is missing");
  if (code < 8) return kFrom1[static_cast<size_t>(code - 1)];
  if (code == 8) unsupported("dtype string");
  if (code < 14) return kFrom9[static_cast<size_t>(code - 9)];
  refuseCode(code);
}

Type readType(std::string_view message, size_t depth) {
  const auto element = [&](const Field& container) {
    if (depth > 1) unsupported("type nested container");
    Type type =
        readType(bytesOfField(container.bytes(), schema::container_type::kElementType), depth + 1);
    if (type.optional || (container.tag == schema::type::kSequence && type.isContainer())) {
      unsupported("type nested container");
    }
    if (container.tag == schema::type::kSequence) type.sequence = Sequence::Yes;
    type.optional = container.tag == schema::type::kOptional;
    return type;
  };
  while (const auto field = takeField(message)) {
    switch (field->tag) {
      case schema::type::kTensor:
        return readTensorType(field->bytes());
      case schema::type::kSequence:
      case schema::type::kOptional:
        return element(*field);
      case schema::type::kMap:
        unsupported("type map");
      case schema::type::kOpaque:
        unsupported("type opaque");
      case schema::type::kSparse:
        unsupported("type sparse tensor");
      default:
        break;
    }
  }
  fail(ErrorCode::Model, "the type is missing");
}

}  // namespace stridewise::onnx
