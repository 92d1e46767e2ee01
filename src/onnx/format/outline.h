#pragma once

#include <cstdint>
#include <string>

#include "onnx/format/files.h"

namespace stridewise::onnx {

/// In an outline, a field of a tensor whose tag has this added stands for a payload that was left
/// in the file, and holds a `FileRange`.
inline constexpr uint32_t kLeftInFile = 1000;

struct FileRange {
  uint64_t offset;
  uint64_t length;
};

/// The model's message without the elements of its large tensors. A wasm heap never shrinks, so a
/// copy of the whole file would double the memory that a model holds. Throws a `Model` error that
/// says what the file is, if it is plainly not a whole model.
std::string readOutline(Files& files);

}  // namespace stridewise::onnx
