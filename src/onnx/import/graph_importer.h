#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "graph/ir/program.h"
#include "onnx/import/model_state.h"
#include "onnx/import/node.h"

namespace stridewise::onnx {

/// Turns one `GraphProto`, or one call of a function, into nodes of a program, resolving names
/// through the graphs around it.
class GraphImporter {
 public:
  GraphImporter(ModelState& model, Program& program, int64_t opset)
      : model_(&model), program_(&program), opset_(opset) {}

  /// Imports the model's own graph. If weights `areDefaults` of the inputs that have their names,
  /// those inputs come last, and this gives a tensor for each.
  std::vector<Tensor> importMain(std::string_view message, bool areDefaults);

  Program& program() { return *program_; }
  ModelState& model() const { return *model_; }
  int64_t opset() const { return opset_; }

  /// See `OnnxNode::subgraphs`.
  std::vector<Program> importSubgraphs(const std::vector<std::string_view>& messages,
                                       ValueIds& captures);

 private:
  /// What a name stands for. A weight is read when it is first used. With neither a value nor a
  /// weight, it is an input that the caller of a function omitted.
  struct Binding {
    ValueId value = kNoValue;
    std::string_view unreadWeight;
    bool isSparse = false;
  };

  void declareWeights(std::string_view graph);
  Type declaredType(std::string_view input);
  void importBody(std::string_view graph);
  void importNode(NodeMessage& message);
  void resolveReferences(NodeMessage& message);
  void lower(const NodeMessage& message, ValueIds inputs);
  ValueIds call(const Function& function, const NodeMessage& message, const ValueIds& inputs);
  void bindOutputs(const NodeMessage& message, const ValueIds& outputs, size_t firstNewValue);

  void bind(std::string_view name, Binding binding);
  ValueId resolve(std::string_view name);
  ValueId capture(std::string_view name);
  /// Stands for what we cannot compute, so that the import can go on.
  ValueId placeholder();

  ModelState* model_;
  Program* program_;
  int64_t opset_;
  size_t depth_ = 0;
  size_t callDepth_ = 0;
  /// In a function, the attributes of the call and then the defaults.
  const std::vector<Attribute>* arguments_ = nullptr;

  GraphImporter* outer_ = nullptr;
  /// The outer names that this subgraph and its siblings take as inputs.
  std::vector<std::string_view>* captured_ = nullptr;
  /// Our values for outer names. Apart from `names_`, where a name may be shadowed.
  std::map<std::string_view, Binding> outerValues_;
  std::map<std::string_view, Binding> names_;
  /// Whether the adapter of the node at hand has read its subgraphs.
  bool hasReadSubgraphs_ = false;
};

}  // namespace stridewise::onnx
