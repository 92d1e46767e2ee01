#include "onnx/import/graph_importer.h"

#include <algorithm>

#include "graph/ir/widening.h"
#include "onnx/format/schema.h"
#include "onnx/format/types.h"
#include "onnx/format/wire.h"
#include "onnx/import/adapter.h"
#include "onnx/import/node_order.h"

namespace stridewise::onnx {
namespace {

void checkArity(std::string_view what, size_t count, Arity arity) {
  if (count < arity.min) fail(ErrorCode::Model, "it needs ", arity.min, what, ", but has ", count);
  if (count > arity.max)
    fail(ErrorCode::Model, "it takes at most ", arity.max, what, ", but has ", count);
}

void checkSignature(const ValueIds& inputs, size_t outputCount, const Adapter& adapter) {
  checkArity(" inputs", inputs.size(), adapter.inputs);
  checkArity(" outputs", outputCount, adapter.outputs);
  const bool isVariadic = adapter.inputs.max == Arity::kAny && adapter.inputs.min > 0;
  for (size_t i = 0; i < (isVariadic ? inputs.size() : adapter.inputs.min); ++i) {
    if (inputs[i] == kNoValue) fail(ErrorCode::Model, "input ", i, " may not be omitted");
  }
}

std::string_view nameOfPort(std::string_view port) {
  return bytesOfField(port, schema::value_info::kName);
}

}  // namespace

std::vector<Tensor> GraphImporter::importMain(std::string_view message, bool areDefaults) {
  declareWeights(message);
  std::vector<std::string_view> defaulted;
  for (const std::string_view input : bytesOfFields(message, schema::graph::kInput)) {
    const std::string_view name = nameOfPort(input);
    const auto known = names_.find(name);
    if (known == names_.end() || known->second.unreadWeight.empty()) {
      bind(name, {program_->addInput(std::string(name), declaredType(input)), {}});
    } else if (areDefaults && !known->second.isSparse) {
      defaulted.push_back(input);
    }
  }
  std::vector<Binding> weights;
  for (const std::string_view input : defaulted) {
    Binding& binding = names_[nameOfPort(input)];
    if (binding.value != kNoValue) continue;
    // A weight that nothing reads may be of any kind, so what its type lacks does not count.
    Type type = Type::unranked(DType::Float32);
    try {
      type = readType(bytesOfField(input, schema::value_info::kType));
      type.checkLimits();
    } catch (const Error&) {
      continue;
    }
    binding.value = program_->addInput(std::string(nameOfPort(input)), std::move(type));
    weights.push_back(binding);
  }
  importBody(message);

  const std::vector<uint32_t> uses = program_->countUses();
  std::vector<Tensor> defaults(weights.size());
  for (size_t i = 0; i < weights.size(); ++i) {
    if (uses[weights[i].value] == 0) continue;
    Value& input = program_->values[weights[i].value];
    model_->attempt("weight", input.name, [&] {
      defaults[i] = model_->readTensor(weights[i].unreadWeight);
      // The weight outranks a declaration that contradicts it.
      const Type own = defaults[i].type();
      bool fits = own.dtype == input.type.dtype && !input.type.isContainer() &&
                  (!input.type.ranked || own.rank() == input.type.rank());
      for (size_t axis = 0; fits && axis < input.type.rank(); ++axis)
        fits = mergeDim(own.dims[axis], input.type.dims[axis]).has_value();
      if (!fits) input.type = own;
    });
  }
  return defaults;
}

void GraphImporter::declareWeights(std::string_view graph) {
  for (const std::string_view weight : bytesOfFields(graph, schema::graph::kInitializer)) {
    const std::string_view name = bytesOfField(weight, schema::tensor::kName);
    // Of two with one name, ONNX Runtime takes the later.
    names_.erase(name);
    bind(name, {kNoValue, weight});
  }
  for (const std::string_view sparse : bytesOfFields(graph, schema::graph::kSparseInitializer)) {
    bind(bytesOfField(bytesOfField(sparse, schema::sparse_tensor::kValues), schema::tensor::kName),
         {kNoValue, sparse, true});
  }
}

Type GraphImporter::declaredType(std::string_view input) {
  Type type;
  model_->attempt("input", nameOfPort(input), [&] {
    type = readType(bytesOfField(input, schema::value_info::kType));
    type.checkLimits();
  });
  // ONNX Runtime checks only the dtype of what a container holds.
  return type.isContainer() ? Type{type.dtype, {}, false, type.sequence, type.optional} : type;
}

/// Declared sizes are often stale, so only inference decides the type of an output.
void GraphImporter::importBody(std::string_view graph) {
  const std::vector<std::string_view> outputs = outputNamesOf(graph);
  for (NodeMessage& node : orderNodes(bytesOfFields(graph, schema::graph::kNode), outputs, depth_))
    importNode(node);
  for (const std::string_view name : outputs) {
    model_->attempt("output", name, [&] {
      const ValueId value = resolve(name);
      if (value == kNoValue) fail(ErrorCode::Model, "it is omitted");
      program_->addOutput(std::string(name), value);
    });
  }
  if (outputs.empty()) fail(ErrorCode::Model, "the graph has no outputs");
}

void GraphImporter::importNode(NodeMessage& message) {
  hasReadSubgraphs_ = false;
  const bool lowered = model_->attempt(text(message.opType, " node"), message.name, [&] {
    resolveReferences(message);
    ValueIds inputs;
    for (const std::string_view name : message.inputs)
      inputs.push_back(name.empty() ? kNoValue : resolve(name));
    while (!inputs.empty() && inputs.back() == kNoValue) inputs.pop_back();
    const size_t firstNewValue = program_->values.size();
    if (const Function* function = model_->functions.find(message)) {
      bindOutputs(message, call(*function, message, inputs), firstNewValue);
    } else {
      lower(message, std::move(inputs));
    }
  });
  if (lowered) return;
  // The subgraphs of an operator that we lack are read only for what they lack.
  const bool surveys = !hasReadSubgraphs_;
  for (const Attribute& attribute : message.attributes) {
    ValueIds captures;
    if (surveys && attribute.isGraph()) importSubgraphs({attribute.graphMessage()}, captures);
  }
  bindOutputs(message, ValueIds(message.outputs.size(), placeholder()), SIZE_MAX);
}

void GraphImporter::resolveReferences(NodeMessage& message) {
  for (const Attribute& attribute : std::exchange(message.attributes, {})) {
    if (attribute.reference().empty()) {
      message.attributes.push_back(attribute);
      continue;
    }
    if (arguments_ == nullptr)
      fail(ErrorCode::Model, "an attribute refers to that of a function, outside any function");
    const auto given = std::ranges::find(*arguments_, attribute.reference(), &Attribute::name);
    if (given == arguments_->end()) continue;
    // As in ONNX Runtime, a graph's names are resolved where it is used.
    if (given->isGraph()) model_->functions.countNodes(given->graphMessage(), callDepth_);
    message.attributes.push_back(given->renamed(attribute.name()));
  }
}

void GraphImporter::lower(const NodeMessage& message, ValueIds inputs) {
  const Adapter& adapter = findAdapter(message.domain, message.opType, opset_);
  checkSignature(inputs, message.outputs.size(), adapter);
  const size_t firstNewValue = program_->values.size();
  OnnxNode node(*this, message, std::move(inputs));
  adapter.lower(node);
  for (size_t i = 0; i < message.attributes.size(); ++i) {
    if (!node.wasRead(i))
      model_->lack(text("attribute ", message.opType, '.', message.attributes[i].name()));
  }
  bindOutputs(message, node.outputs(), firstNewValue);
}

ValueIds GraphImporter::call(const Function& function, const NodeMessage& message,
                             const ValueIds& inputs) {
  using namespace schema::function;
  std::vector<Attribute> arguments = message.attributes;
  for (const std::string_view fallback : bytesOfFields(function.message, kDefault))
    arguments.emplace_back(fallback);
  GraphImporter body(*model_, *program_, defaultOpsetOf(function.message, kOpsetImport, opset_));
  body.depth_ = depth_;
  body.callDepth_ = callDepth_ + 1;
  body.arguments_ = &arguments;
  checkCallDepth(body.callDepth_);

  const std::vector<std::string_view> parameters = bytesOfFields(function.message, kInput);
  std::vector<std::string_view> results = bytesOfFields(function.message, kOutput);
  checkArity(" inputs", inputs.size(), {0, static_cast<uint32_t>(parameters.size())});
  checkArity(" outputs", message.outputs.size(), {0, static_cast<uint32_t>(results.size())});
  for (size_t i = 0; i < parameters.size(); ++i)
    body.bind(parameters[i], {i < inputs.size() ? inputs[i] : kNoValue, {}});
  results.resize(message.outputs.size());
  for (size_t i = 0; i < results.size(); ++i) {
    if (message.outputs[i].empty()) results[i] = {};
  }
  for (NodeMessage& node : orderNodes(bytesOfFields(function.message, kNode), results, depth_))
    body.importNode(node);
  ValueIds outputs;
  for (const std::string_view name : results)
    outputs.push_back(name.empty() ? kNoValue : body.resolve(name));
  return outputs;
}

void GraphImporter::bindOutputs(const NodeMessage& message, const ValueIds& outputs,
                                size_t firstNewValue) {
  for (size_t i = 0; i < message.outputs.size(); ++i) {
    if (message.outputs[i].empty()) continue;
    ValueId value = outputs[i];
    if (value == kNoValue) {
      model_->lack(text("output ", i, " of ", message.opType));
      value = placeholder();
    }
    if (value >= firstNewValue) program_->values[value].name = message.outputs[i];
    bind(message.outputs[i], {value, {}});
  }
}

std::vector<Program> GraphImporter::importSubgraphs(const std::vector<std::string_view>& messages,
                                                    ValueIds& captures) {
  checkSubgraphDepth(depth_ + 1);
  hasReadSubgraphs_ = true;
  std::vector<std::string_view> captured;
  std::vector<Program> programs(messages.size());
  std::vector<size_t> capturedCounts;
  for (size_t which = 0; which < messages.size(); ++which) {
    Program& program = programs[which];
    GraphImporter inner(*model_, program, opset_);
    inner.depth_ = depth_ + 1;
    inner.callDepth_ = callDepth_;
    inner.arguments_ = arguments_;
    inner.outer_ = this;
    inner.captured_ = &captured;
    inner.declareWeights(messages[which]);
    for (const std::string_view input : bytesOfFields(messages[which], schema::graph::kInput)) {
      const auto known = inner.names_.find(nameOfPort(input));
      if (known != inner.names_.end() && !known->second.unreadWeight.empty()) continue;
      // The node supplies the types. Only whether one was declared as a vector is kept.
      const std::string_view tensor =
          bytesOfField(bytesOfField(input, schema::value_info::kType), schema::type::kTensor);
      const bool hasAxes = !bytesOfField(tensor, schema::tensor_type::kShape).empty();
      const ValueId id = program.addInput(std::string(nameOfPort(input)),
                                          Type::ofRank(DType::Bool, hasAxes ? 1 : 0));
      inner.bind(nameOfPort(input), {id, {}});
    }
    for (const std::string_view name : captured)
      inner.outerValues_[name].value = program.addInput(std::string(name), {});
    inner.importBody(messages[which]);
    capturedCounts.push_back(captured.size());
  }
  for (size_t which = 0; which < programs.size(); ++which) {
    for (size_t i = capturedCounts[which]; i < captured.size(); ++i)
      programs[which].addInput(std::string(captured[i]), {});
  }
  for (const std::string_view name : captured) captures.push_back(resolve(name));
  return programs;
}

void GraphImporter::bind(std::string_view name, Binding binding) {
  if (name.empty()) fail(ErrorCode::Model, "an input or a weight has no name");
  if (!names_.emplace(name, binding).second)
    fail(ErrorCode::Model, "the value '", name, "' is defined twice");
}

ValueId GraphImporter::resolve(std::string_view name) {
  const auto found = names_.find(name);
  if (found == names_.end()) return capture(name);
  Binding& binding = found->second;
  if (binding.value == kNoValue && !binding.unreadWeight.empty()) {
    const bool read = model_->attempt("weight", name, [&] {
      binding.value = binding.isSparse
                          ? model_->addSparseWeights(*program_, name, binding.unreadWeight)
                          : model_->addWeights(*program_, name, binding.unreadWeight);
    });
    if (!read) binding.value = placeholder();
  }
  return binding.value;
}

ValueId GraphImporter::capture(std::string_view name) {
  if (outer_ == nullptr) fail(ErrorCode::Model, "nothing defines '", name, "'");
  if (const auto found = outerValues_.find(name); found != outerValues_.end())
    return found->second.value;
  const ValueId outer = outer_->resolve(name);
  if (outer == kNoValue) return kNoValue;
  // A constant is shared, not passed in, so that the subgraph can fold and pack it.
  const Program& around = *outer_->program_;
  if (around.constantOf(outer) != nullptr || isDeferred(around, outer)) {
    return outerValues_[name].value = copyDeferred(around, outer, *program_);
  }
  captured_->push_back(name);
  return outerValues_[name].value = program_->addInput(std::string(name), {});
}

ValueId GraphImporter::placeholder() { return program_->addConstant({}, Tensor::scalar(0.0F)); }

}  // namespace stridewise::onnx
