#include "graph/optimize/constant_pool.h"

#include <string_view>

#include "ops/core/attribute_key.h"

namespace stridewise {
namespace {

constexpr size_t kLeastSharedBytes = 1024;
constexpr size_t kSampledPieces = 16;

std::string_view bytesOfConstant(const Tensor& constant) {
  return {constant.data<char>(), static_cast<size_t>(constant.size()) * constant.itemSize()};
}

}  // namespace

void ConstantPool::share(Program& program) {
  for (Value& value : program.values) {
    Tensor& constant = value.constant;
    if (!constant || !constant.isContiguous()) continue;
    const std::string_view bytes = bytesOfConstant(constant);
    if (bytes.size() < kLeastSharedBytes) continue;
    std::string key;
    appendKey(key, constant.dtype());
    appendKey(key, constant.size());
    for (size_t piece = 0; piece < kSampledPieces; ++piece) {
      key.append(bytes.substr(bytes.size() / kSampledPieces * piece, 16));
    }
    Tensor& earlier = seen_[key];
    if (!earlier) {
      earlier = constant;
    } else if (bytesOfConstant(earlier) == bytes) {
      constant = earlier.view(constant.shape(), constant.strides());
    }
  }
}

}  // namespace stridewise
