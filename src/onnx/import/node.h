#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "graph/ir/expansion.h"
#include "onnx/format/node_message.h"
#include "onnx/format/unsupported.h"
#include "ops/quantized/narrow_type.h"

namespace stridewise::onnx {

class GraphImporter;

/// One node of a model as its adapter sees it, and the means to emit what it becomes. An attribute
/// that the adapter has not read by the time it returns makes the model unsupported.
class OnnxNode {
 public:
  OnnxNode(GraphImporter& graph, const NodeMessage& message, ValueIds inputs);

  std::string_view opType() const { return message_->opType; }
  std::string_view name() const { return message_->name; }
  /// The model's version of the default operator set.
  int64_t opset() const;

  /// With `kNoValue` for an omitted one, but none at the end.
  const ValueIds& inputs() const { return inputs_; }
  /// `kNoValue` if it is omitted or past the end.
  ValueId input(size_t i) const { return i < inputs_.size() ? inputs_[i] : kNoValue; }
  bool hasInput(size_t i) const { return input(i) != kNoValue; }
  /// A weight or a Constant; else null. Valid until the next step is added.
  const Tensor* constantInput(size_t i) const;
  /// The type of a weight that the node sees in a wider dtype.
  std::optional<NarrowType> narrowTypeOf(size_t i) const;

  /// Up to the last that is not omitted.
  size_t outputCount() const { return outputs_.size(); }
  /// With those too.
  size_t listedOutputCount() const { return message_->listedOutputCount; }
  bool hasOutput(size_t i) const { return i < outputCount() && !message_->outputs[i].empty(); }

  /// `T` is int64_t, bool, float, std::string_view, Ints, std::vector<float>,
  /// std::vector<std::string_view>, DType, Type or Tensor.
  template <class T>
  std::optional<T> find(std::string_view name) {
    const Attribute* attribute = take(name);
    if (attribute == nullptr) return std::nullopt;
    T value{};
    read(*attribute, value);
    return value;
  }
  template <class T>
  T get(std::string_view name, const std::type_identity_t<T>& otherwise) {
    return find<T>(name).value_or(otherwise);
  }
  template <class T>
  T require(std::string_view name) {
    requireAttribute(name);
    return *find<T>(name);
  }
  /// The position of a string attribute's value in `choices`, as an enum in that order.
  template <class Enum>
  Enum choose(std::string_view name, std::initializer_list<std::string_view> choices,
              Enum otherwise = {}) {
    return static_cast<Enum>(choiceOf(name, choices, static_cast<size_t>(otherwise)));
  }
  /// For an attribute that cannot change the results of inference.
  void ignore(std::string_view name) { take(name); }
  bool has(std::string_view name) { return take(name) != nullptr; }

  /// Imports graph attributes. Each program takes the inputs that it declares, and then the values
  /// of this graph that any of them uses, which are appended to `captures`.
  std::vector<Program> subgraphs(std::initializer_list<std::string_view> names, ValueIds& captures);

  /// These list a feature as unsupported, such as "attribute Resize.mode" and then `detail`. They
  /// return, so that the adapter reads the other attributes and all that is lacking gets listed.
  void refuseAttribute(std::string_view name, std::string_view detail = {}) const;
  void refuseTraining() const;

  ValueId constant(Tensor value);
  /// That of a tensor attribute, which may have a narrow type; `kNoValue` if it is absent.
  ValueId weights(std::string_view attribute);
  ValueId sparseWeights(std::string_view attribute);
  /// An int64 vector, for what was an attribute in an older opset; `kNoValue` for nothing.
  ValueId constant(const std::optional<Ints>& values);

  /// Adds a step on the way to the outputs.
  ValueId emit(Op op, const ValueIds& inputs) { return emitAll(std::move(op), inputs, 1)[0]; }
  ValueIds emitAll(Op op, const ValueIds& inputs, size_t outputCount);
  /// Does nothing for an output that the node omits.
  void setOutput(size_t i, ValueId value);

  /// Adds the step whose first `outputCount()` results are the node's outputs.
  void become(Op op, const ValueIds& inputs);
  void become(Op op) { become(std::move(op), inputs_); }

  /// Makes the node the primitives that `write(Expander&)` adds: see graph/ir/expansion.h. A result
  /// that is not listed has the dtype of the first input.
  template <class Write>
  void expand(const Write& write, Expansion::Results results = {}) {
    become(expansionOf(Expansion::ruleOf(write), std::move(results), outputCount()));
  }
  /// The same as an operator, for `emit` or for other inputs.
  Op expansionOf(std::unique_ptr<const Expansion::Rule> rule, Expansion::Results results,
                 size_t count) const;

  /// The program that steps are added to.
  Program& program() const;

  /// For the importer.
  const ValueIds& outputs() const { return outputs_; }
  bool wasRead(size_t attribute) const { return read_[attribute]; }

 private:
  const Attribute* take(std::string_view name);
  const Attribute& requireAttribute(std::string_view name);
  size_t choiceOf(std::string_view name, std::initializer_list<std::string_view> choices,
                  size_t otherwise);

  void read(const Attribute& attribute, DType& value);
  void read(const Attribute& attribute, Tensor& value);
  void read(const Attribute& attribute, Type& value);
  static void read(const Attribute& attribute, auto& value) { attribute.read(value); }

  GraphImporter* graph_;
  const NodeMessage* message_;
  ValueIds inputs_;
  ValueIds outputs_;
  std::vector<bool> read_;
};

}  // namespace stridewise::onnx
