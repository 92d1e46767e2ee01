#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "graph/ir/program.h"
#include "onnx/format/tensor_reader.h"
#include "onnx/import/node.h"

namespace stridewise::onnx {

inline bool isDefaultDomain(std::string_view domain) {
  return domain.empty() || domain == "ai.onnx";
}

/// What all the graphs of one model share.
struct ModelState {
  explicit ModelState(Files& files) : tensors(files) {}

  void lack(std::string feature) { lacking.insert(std::move(feature)); }
  /// Runs `step`, and says whether it finished. What it lacks is recorded.
  bool attempt(const std::function<void()>& step);

  TensorReader tensors;
  int64_t opset = 0;
  size_t nodeCount = 0;
  /// The features of the `Unsupported` error to come. With any, the programs are never run.
  std::set<std::string> lacking;
};

/// Turns one `GraphProto` into a program, resolving names through the graphs around it.
class GraphImporter {
 public:
  explicit GraphImporter(ModelState& model) : model_(&model) {}

  void import(std::string_view message);

  Program& program() { return program_; }
  ModelState& model() const { return *model_; }
  /// See `OnnxNode::branches`.
  std::vector<Program> importBranches(const std::vector<std::string_view>& messages,
                                      size_t outputCount, ValueIds& captures);

 private:
  /// What a name stands for. A weight is read when it is first used.
  struct Binding {
    ValueId value = kNoValue;
    std::string_view unreadWeight;
  };

  GraphImporter(GraphImporter& outer, std::vector<std::string_view>& captured);

  void declareWeight(std::string_view message);
  void declareSparseWeight(std::string_view message);
  void declareInput(std::string_view message);
  void declareOutput(std::string_view message);
  void importNode(std::string_view encoded);
  void lower(const NodeMessage& message, ValueIds inputs);
  void surveySubgraphs(const NodeMessage& message);

  void bind(std::string_view name, Binding binding);
  ValueId resolve(std::string_view name);
  ValueId capture(std::string_view name);
  /// Stands for what we cannot compute, so that the import can go on.
  ValueId placeholder();

  /// As `ModelState::attempt`, and any other error gets `kind` and `name` in front.
  bool attempt(std::string_view kind, std::string_view name, const std::function<void()>& step);

  ModelState* model_;
  GraphImporter* outer_ = nullptr;
  size_t depth_ = 0;
  /// The outer names that this graph and its sibling branches take as inputs.
  std::vector<std::string_view>* captured_ = nullptr;
  /// Our values for outer names. Apart from `names_`, where a name may be shadowed.
  std::map<std::string_view, ValueId> outerValues_;

  Program program_;
  std::map<std::string_view, Binding> names_;
  /// Only read for what it lacks, as the body of an operator that we lack.
  bool isSurvey_ = false;
};

}  // namespace stridewise::onnx
