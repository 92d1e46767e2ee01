#pragma once

#include <cstdint>

// The numbers that onnx.proto gives to the fields that we read.
namespace stridewise::onnx::schema {

namespace model {
enum : uint32_t {
  kIrVersion = 1,
  kProducerName = 2,
  kProducerVersion = 3,
  kGraph = 7,
  kOpsetImport = 8,
  kMetadata = 14,
  kFunction = 25
};
}

namespace opset {
enum : uint32_t { kDomain = 1, kVersion = 2 };
}

namespace function {
enum : uint32_t {
  kName = 1,
  kInput = 4,
  kOutput = 5,
  kNode = 7,
  kOpsetImport = 9,
  kDomain = 10,
  kDefault = 11,
  kOverload = 13
};
}

namespace graph {
enum : uint32_t { kNode = 1, kInitializer = 5, kInput = 11, kOutput = 12, kSparseInitializer = 15 };
}

namespace node {
enum : uint32_t {
  kInput = 1,
  kOutput = 2,
  kName = 3,
  kOpType = 4,
  kAttribute = 5,
  kDomain = 7,
  kOverload = 8
};
}

/// The name, and the fields that can hold the value.
namespace attribute {
enum : uint32_t {
  kName = 1,
  kFloat = 2,
  kInt = 3,
  kString = 4,
  kTensor = 5,
  kGraph = 6,
  kFloats = 7,
  kInts = 8,
  kStrings = 9,
  kTypeValue = 14,
  kType = 20,
  kReference = 21,
  kSparseTensor = 22,
};
}

namespace tensor {
enum : uint32_t {
  kDims = 1,
  kDataType = 2,
  kSegment = 3,
  kFloatData = 4,
  kInt32Data = 5,
  kInt64Data = 7,
  kName = 8,
  kRawData = 9,
  kDoubleData = 10,
  kUInt64Data = 11,
  kExternalData = 13,
  kDataLocation = 14,
};
}

namespace sparse_tensor {
enum : uint32_t { kValues = 1, kIndices = 2, kDims = 3 };
}

namespace entry {
enum : uint32_t { kKey = 1, kValue = 2 };
}

namespace value_info {
enum : uint32_t { kName = 1, kType = 2 };
}

namespace type {
enum : uint32_t { kTensor = 1, kSequence = 4, kMap = 5, kOpaque = 7, kSparse = 8, kOptional = 9 };
}

/// Of a sequence or an optional.
namespace container_type {
enum : uint32_t { kElementType = 1 };
}

namespace tensor_type {
enum : uint32_t { kElementType = 1, kShape = 2 };
}

namespace shape {
enum : uint32_t { kDim = 1 };
}

namespace dim {
enum : uint32_t { kValue = 1, kParam = 2 };
}

}  // namespace stridewise::onnx::schema
