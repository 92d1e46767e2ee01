#include "onnx/import/graph_importer.h"

#include "onnx/format/limits.h"
#include "onnx/format/schema.h"
#include "onnx/format/types.h"
#include "onnx/format/wire.h"
#include "onnx/import/adapter.h"

namespace stridewise::onnx {
namespace {

void checkArity(std::string_view what, size_t count, Arity arity) {
  if (count < arity.min) fail(ErrorCode::Model, "it needs ", arity.min, what, ", but has ", count);
  if (count > arity.max) {
    fail(ErrorCode::Model, "it takes at most ", arity.max, what, ", but has ", count);
  }
}

void checkSignature(const NodeMessage& message, const Adapter& adapter) {
  checkArity(" inputs", message.inputs.size(), adapter.inputs);
  checkArity(" outputs", message.outputs.size(), adapter.outputs);
  const size_t required =
      adapter.inputs.max == Arity::kAny ? message.inputs.size() : adapter.inputs.min;
  for (size_t i = 0; i < required; ++i) {
    if (message.inputs[i].empty()) fail(ErrorCode::Model, "input ", i, " may not be omitted");
  }
}

/// Gives a branch an input for each name that it has none for yet. If supplies their types.
void addCapturedInputs(Program& branch, const std::vector<std::string_view>& captured) {
  for (size_t i = branch.inputs.size(); i < captured.size(); ++i) {
    branch.addInput(std::string(captured[i]), Type());
  }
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

GraphImporter::GraphImporter(GraphImporter& outer, std::vector<std::string_view>& captured)
    : model_(outer.model_), outer_(&outer), depth_(outer.depth_ + 1), captured_(&captured) {
  if (depth_ > kMaxSubgraphDepth) {
    fail(ErrorCode::Memory, "subgraphs nest deeper than the limit of ", kMaxSubgraphDepth);
  }
  addCapturedInputs(program_, captured);
  for (size_t i = 0; i < captured.size(); ++i) outerValues_[captured[i]] = program_.inputs[i];
}

void GraphImporter::import(std::string_view message) {
  const auto forEach = [&](uint32_t tag, void (GraphImporter::*step)(std::string_view)) {
    for (std::string_view rest = message; const auto field = takeField(rest);) {
      if (field->tag == tag) (this->*step)(field->bytes());
    }
  };
  forEach(schema::graph::kInitializer, &GraphImporter::declareWeight);
  forEach(schema::graph::kSparseInitializer, &GraphImporter::declareSparseWeight);
  forEach(schema::graph::kInput, &GraphImporter::declareInput);
  forEach(schema::graph::kNode, &GraphImporter::importNode);
  forEach(schema::graph::kOutput, &GraphImporter::declareOutput);
  if (program_.outputs.empty()) fail(ErrorCode::Model, "the graph has no outputs");
}

bool GraphImporter::attempt(std::string_view kind, std::string_view name,
                            const std::function<void()>& step) {
  try {
    return model_->attempt(step);
  } catch (const Error& error) {
    fail(error.code() == ErrorCode::Memory ? ErrorCode::Memory : ErrorCode::Model, kind, " '", name,
         "': ", error.what());
  }
}

void GraphImporter::declareWeight(std::string_view message) {
  bind(bytesOfField(message, schema::tensor::kName), {kNoValue, message});
}

void GraphImporter::declareSparseWeight(std::string_view message) {
  model_->lack("type sparse tensor");
  const std::string_view values = bytesOfField(message, schema::sparse_tensor::kValues);
  bind(bytesOfField(values, schema::tensor::kName), {placeholder(), {}});
}

void GraphImporter::declareInput(std::string_view message) {
  const std::string_view name = bytesOfField(message, schema::value_info::kName);
  const auto known = names_.find(name);
  if (known != names_.end() && !known->second.unreadWeight.empty()) return;
  if (isSurvey_) return bind(name, {placeholder(), {}});
  if (outer_ != nullptr) fail(ErrorCode::Model, "a branch has the input '", name, "'");
  Type type;
  attempt("input", name, [&] {
    type = readType(bytesOfField(message, schema::value_info::kType));
    type.checkLimits();
  });
  bind(name, {program_.addInput(std::string(name), std::move(type)), {}});
}

/// Declared sizes are often stale, so only inference decides the type of an output.
void GraphImporter::declareOutput(std::string_view message) {
  const std::string_view name = bytesOfField(message, schema::value_info::kName);
  attempt("output", name, [&] { program_.addOutput(std::string(name), resolve(name)); });
}

void GraphImporter::importNode(std::string_view encoded) {
  if (++model_->nodeCount > kMaxNodes) {
    fail(ErrorCode::Memory, "the model has more nodes than the limit of ", kMaxNodes);
  }
  const NodeMessage message(encoded);
  const bool lowered = attempt(text(message.opType, " node"), message.name, [&] {
    ValueIds inputs;
    for (const std::string_view name : message.inputs) {
      inputs.push_back(name.empty() ? kNoValue : resolve(name));
    }
    lower(message, std::move(inputs));
  });
  if (lowered) return;
  surveySubgraphs(message);
  for (const std::string_view name : message.outputs) {
    if (!name.empty()) bind(name, {placeholder(), {}});
  }
}

void GraphImporter::lower(const NodeMessage& message, ValueIds inputs) {
  if (!isDefaultDomain(message.domain)) {
    unsupported("operator ", message.domain, '.', message.opType);
  }
  const Adapter& adapter = findAdapter(message.opType, model_->opset);
  checkSignature(message, adapter);
  const size_t firstNewValue = program_.values.size();
  OnnxNode node(*this, message, std::move(inputs));
  adapter.lower(node);

  for (size_t i = 0; i < message.attributes.size(); ++i) {
    if (node.wasRead(i)) continue;
    model_->lack(text("attribute ", message.opType, '.', message.attributes[i].name()));
  }
  for (size_t i = 0; i < node.outputCount(); ++i) {
    if (!node.hasOutput(i)) continue;
    ValueId value = node.output(i);
    if (value == kNoValue) {
      model_->lack(text("output ", i, " of ", message.opType));
      value = placeholder();
    }
    if (value >= firstNewValue) program_.values[value].name = message.outputs[i];
    bind(message.outputs[i], {value, {}});
  }
}

void GraphImporter::surveySubgraphs(const NodeMessage& message) {
  // An If has read its branches already, and reading them again would double the work per level.
  if (message.opType == "If" && isDefaultDomain(message.domain)) return;
  for (const Attribute& attribute : message.attributes) {
    if (!attribute.isGraph()) continue;
    std::vector<std::string_view> captured;
    GraphImporter body(*this, captured);
    body.isSurvey_ = true;
    body.import(attribute.graphMessage());
  }
}

std::vector<Program> GraphImporter::importBranches(const std::vector<std::string_view>& messages,
                                                   size_t outputCount, ValueIds& captures) {
  std::vector<std::string_view> captured;
  std::vector<Program> programs;
  for (const std::string_view message : messages) {
    GraphImporter branch(*this, captured);
    branch.import(message);
    if (branch.program_.outputs.size() != outputCount) {
      fail(ErrorCode::Model, "it has ", outputCount, " outputs, but a branch has ",
           branch.program_.outputs.size());
    }
    programs.push_back(std::move(branch.program_));
  }
  for (Program& program : programs) addCapturedInputs(program, captured);
  for (const std::string_view name : captured) captures.push_back(resolve(name));
  return programs;
}

void GraphImporter::bind(std::string_view name, Binding binding) {
  if (name.empty()) fail(ErrorCode::Model, "an input or a weight has no name");
  if (!names_.emplace(name, binding).second) {
    fail(ErrorCode::Model, "the value '", name, "' is defined twice");
  }
}

ValueId GraphImporter::resolve(std::string_view name) {
  const auto found = names_.find(name);
  if (found == names_.end()) return capture(name);
  Binding& binding = found->second;
  if (binding.value == kNoValue) {
    const bool read = attempt("weight", name, [&] {
      binding.value =
          program_.addConstant(std::string(name), model_->tensors.read(binding.unreadWeight));
    });
    if (!read) binding.value = placeholder();
  }
  return binding.value;
}

ValueId GraphImporter::capture(std::string_view name) {
  if (outer_ == nullptr) fail(ErrorCode::Model, "nothing before it defines '", name, "'");
  if (const auto found = outerValues_.find(name); found != outerValues_.end()) return found->second;
  // A constant is shared, not passed in, so that the branch can fold and pack it.
  if (const Tensor* constant = outer_->program_.constantOf(outer_->resolve(name))) {
    return outerValues_[name] = program_.addConstant(std::string(name), *constant);
  }
  captured_->push_back(name);
  addCapturedInputs(program_, *captured_);
  return outerValues_[name] = program_.inputs.back();
}

ValueId GraphImporter::placeholder() { return program_.addConstant({}, Tensor::scalar(0.0F)); }

}  // namespace stridewise::onnx
