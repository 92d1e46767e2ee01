#include "onnx/import/node.h"

#include <algorithm>

#include "graph/ir/widening.h"
#include "onnx/format/schema.h"
#include "onnx/format/types.h"
#include "onnx/format/wire.h"
#include "onnx/import/graph_importer.h"

namespace stridewise::onnx {

OnnxNode::OnnxNode(GraphImporter& graph, const NodeMessage& message, ValueIds inputs)
    : graph_(&graph),
      message_(&message),
      inputs_(std::move(inputs)),
      outputs_(message.outputs.size(), kNoValue),
      read_(message.attributes.size()) {}

int64_t OnnxNode::opset() const { return graph_->opset(); }

const Tensor* OnnxNode::constantInput(size_t i) const {
  return graph_->program().constantOf(input(i));
}

std::optional<NarrowType> OnnxNode::narrowTypeOf(size_t i) const {
  for (ValueId id = input(i); id != kNoValue && isDeferred(program(), id);) {
    const Node& step = program().nodes[program().values[id].producer];
    if (const auto* decode = step.op.as<Decode>()) return decode->type;
    id = isConversion(step.op) ? kNoValue : step.inputs[0];
  }
  return std::nullopt;
}

ValueId OnnxNode::weights(std::string_view attribute) {
  const Attribute* found = take(attribute);
  return found ? graph_->model().addWeights(program(), name(), found->tensorMessage()) : kNoValue;
}

ValueId OnnxNode::sparseWeights(std::string_view attribute) {
  return graph_->model().addSparseWeights(program(), name(),
                                          requireAttribute(attribute).sparseTensorMessage());
}

const Attribute* OnnxNode::take(std::string_view name) {
  const Attribute* found = nullptr;
  for (size_t i = 0; i < read_.size(); ++i) {
    if (message_->attributes[i].name() != name) continue;
    if (found != nullptr) fail(ErrorCode::Model, "the attribute '", name, "' is given twice");
    found = &message_->attributes[i];
    read_[i] = true;
  }
  return found;
}

const Attribute& OnnxNode::requireAttribute(std::string_view name) {
  const Attribute* attribute = take(name);
  if (attribute == nullptr) fail(ErrorCode::Model, "the attribute '", name, "' is missing");
  return *attribute;
}

size_t OnnxNode::choiceOf(std::string_view name, std::initializer_list<std::string_view> choices,
                          size_t otherwise) {
  const auto value = find<std::string_view>(name);
  if (!value || value->empty()) return otherwise;
  const auto* const found = std::ranges::find(choices, *value);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  refuseAttribute(name, text("= ", *value));
  return otherwise;
}

void OnnxNode::read(const Attribute& attribute, DType& value) {
  int64_t code = 0;
  attribute.read(code);
  value = DType::Float32;
  graph_->model().attempt([&] { value = dtypeFromCode(code); });
}

void OnnxNode::read(const Attribute& attribute, Tensor& value) {
  ModelState& model = graph_->model();
  if (!model.attempt([&] { value = model.readTensor(attribute.tensorMessage()); })) {
    value = Tensor::scalar(0.0F);
  }
}

void OnnxNode::read(const Attribute& attribute, Type& value) {
  graph_->model().attempt([&] { value = readType(attribute.typeMessage()); });
}

std::vector<Program> OnnxNode::subgraphs(std::initializer_list<std::string_view> names,
                                         ValueIds& captures) {
  std::vector<std::string_view> messages;
  for (const std::string_view name : names)
    messages.push_back(requireAttribute(name).graphMessage());
  std::vector<Program> programs = graph_->importSubgraphs(messages, captures);
  for (size_t i = 0; i < programs.size(); ++i) programs[i].role = names.begin()[i];
  return programs;
}

Program& OnnxNode::program() const { return graph_->program(); }

Op OnnxNode::expansionOf(std::unique_ptr<const Expansion::Rule> rule, Expansion::Results results,
                         size_t count) const {
  results.resize(count);
  return Expansion(opType(), std::move(rule), std::move(results));
}

void OnnxNode::refuseAttribute(std::string_view name, std::string_view detail) const {
  graph_->model().lack(text("attribute ", opType(), '.', name, detail.empty() ? "" : " ", detail));
}

void OnnxNode::refuseTraining() const { graph_->model().lack(text("training mode in ", opType())); }

ValueId OnnxNode::constant(Tensor value) {
  return graph_->program().addConstant({}, std::move(value));
}

ValueId OnnxNode::constant(const std::optional<Ints>& values) {
  return values ? constant(Tensor::ofInts(*values)) : kNoValue;
}

ValueIds OnnxNode::emitAll(Op op, const ValueIds& inputs, size_t outputCount) {
  return graph_->program().addNode(std::move(op), std::string(message_->name), inputs, outputCount);
}

void OnnxNode::setOutput(size_t i, ValueId value) {
  if (i < outputCount()) outputs_[i] = value;
}

void OnnxNode::become(Op op, const ValueIds& inputs) {
  outputs_ = emitAll(std::move(op), inputs, outputCount());
}

}  // namespace stridewise::onnx
