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

const StoredTensor& ModelState::read(std::string_view message, bool mayBeNarrow) {
  StoredTensor& stored = read_[message.data()];
  if (!stored.tensor || (stored.decode && !mayBeNarrow))
    stored = tensors_.read(message, mayBeNarrow);
  return stored;
}

Tensor ModelState::readTensor(std::string_view message) { return read(message, false).tensor; }

ValueId ModelState::addWeights(Program& program, std::string_view name, std::string_view message) {
  const StoredTensor& stored = read(message, true);
  const ValueId bits = program.addConstant(std::string(name), stored.tensor);
  return stored.decode ? program.addNode(*stored.decode, std::string(name), {bits})[0] : bits;
}

}  // namespace stridewise::onnx
