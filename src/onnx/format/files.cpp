#include "onnx/format/files.h"

#include "base/error.h"

namespace stridewise::onnx {

uint64_t ModelBytes::size(std::string_view location) {
  if (location != kModelFile) {
    fail(ErrorCode::Model, "the external data '", location, "' was not given");
  }
  return bytes_.size();
}

void ModelBytes::read(std::string_view /*location*/, uint64_t offset, std::span<std::byte> out) {
  bytes_.copy(reinterpret_cast<char*>(out.data()), out.size(), static_cast<size_t>(offset));
}

}  // namespace stridewise::onnx
