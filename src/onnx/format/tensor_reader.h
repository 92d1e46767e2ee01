#pragma once

#include <map>
#include <string>
#include <string_view>

#include "onnx/format/files.h"
#include "onnx/format/outline.h"
#include "ops/quantized/narrow_type.h"

namespace stridewise::onnx {

/// A tensor of one of our dtypes; or the bits of a narrow type, and what gives their values.
struct StoredTensor {
  Tensor tensor;
  std::optional<Decode> decode;
};

/// Reads the `TensorProto`s of one outline. It allocates a tensor only once it has seen that the
/// files hold its elements, and gives out a file's bytes at most `kMaxReadsOfFile` times over.
class TensorReader {
 public:
  explicit TensorReader(Files& files) : files_(&files) {}

  /// Throws `Unsupported` for a narrow type, unless it `mayBeNarrow`.
  StoredTensor read(std::string_view message, bool mayBeNarrow);

 private:
  struct Header;

  Tensor readEmbedded(const Header& header, std::string_view message);
  Tensor readExternal(const Header& header);
  /// Checks that the range is in the file, and counts it against the file's size.
  void claim(std::string_view location, FileRange range);

  Files* files_;
  std::map<std::string, uint64_t> claimedBytes_;
  /// By location, range and width: tied weights name the same bytes, perhaps in another shape.
  std::map<std::string, Tensor> external_;
};

}  // namespace stridewise::onnx
