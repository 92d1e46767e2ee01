#include "onnx/import/model_state.h"

#include "graph/ir/expansion.h"
#include "onnx/format/schema.h"
#include "onnx/format/unsupported.h"
#include "onnx/format/wire.h"
#include "onnx/import/primitives.h"
#include "ops/indexing/scatter.h"

namespace stridewise::onnx {
namespace {

/// Inputs: the values, their flat positions or their coordinates, and the shape.
void makeDense(Expander& e) {
  const Wire values = e.input(0);
  const Wire indices = e.input(1);
  const Wire zeros = prim::filled(e.input(2), 0, values);
  const Wire dense = e.rank(indices) == 1
                         ? e(ScatterElements{}, {e.reshape(zeros, e.ints({-1})), indices, values})
                         : e(ScatterND{}, {zeros, indices, values});
  e.output(e.reshape(dense, e.input(2)));
}

}  // namespace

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

ValueId ModelState::addSparseWeights(Program& program, std::string_view name,
                                     std::string_view message) {
  using namespace schema::sparse_tensor;
  const ValueIds parts{addWeights(program, name, bytesOfField(message, kValues)),
                       addWeights(program, name, bytesOfField(message, kIndices)),
                       program.addConstant({}, Tensor::ofInts(intsOfFields(message, kDims)))};
  Expansion dense("Constant", Expansion::ruleOf(&makeDense), Expansion::Results(1));
  return program.addNode(std::move(dense), std::string(name), parts)[0];
}

}  // namespace stridewise::onnx
