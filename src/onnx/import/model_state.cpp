#include "onnx/import/model_state.h"

#include "onnx/format/unsupported.h"

namespace stridewise::onnx {

bool ModelState::attempt(const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Unsupported& error) {
    for (const std::string& feature : error.features()) lack(feature);
    return false;
  }
}

bool ModelState::attempt(std::string_view kind, std::string_view name,
                         const std::function<void()>& step) {
  try {
    return attempt(step);
  } catch (const Error& error) {
    fail(error.code() == ErrorCode::Memory ? ErrorCode::Memory : ErrorCode::Model, kind, " '", name,
         "': ", error.what());
  }
}

Tensor ModelState::readTensor(std::string_view message) {
  Tensor& tensor = read_[message.data()];
  if (!tensor) tensor = tensors_.read(message);
  return tensor;
}

}  // namespace stridewise::onnx
