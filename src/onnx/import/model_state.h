#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "graph/ir/program.h"
#include "onnx/format/tensor_reader.h"
#include "onnx/import/functions.h"

namespace stridewise::onnx {

/// What all the graphs of one model share.
class ModelState {
 public:
  explicit ModelState(Files& files) : tensors_(files) {}

  void lack(std::string feature) { lacking.insert(std::move(feature)); }
  /// Runs `step`, and says whether it finished. What it lacks is recorded.
  bool attempt(const std::function<void()>& step);
  /// The same, and any other error gets `kind` and `name` in front.
  bool attempt(std::string_view kind, std::string_view name, const std::function<void()>& step);

  /// Each is read once, however often the function that holds it is called.
  Tensor readTensor(std::string_view message);
  /// Adds a constant, and for a narrow type the step that decodes it.
  ValueId addWeights(Program& program, std::string_view name, std::string_view message);
  /// Adds the elements of a `SparseTensorProto`, and the step that makes it dense.
  ValueId addSparseWeights(Program& program, std::string_view name, std::string_view message);

  Functions functions;
  /// The features of the `Unsupported` error to come. With any, the programs are never run.
  std::set<std::string> lacking;

 private:
  const StoredTensor& read(std::string_view message, bool mayBeNarrow);

  TensorReader tensors_;
  std::map<const char*, StoredTensor> read_;
};

}  // namespace stridewise::onnx
