#include "graph/run/graph.h"

#include <algorithm>

#include "graph/ir/rebuild.h"
#include "graph/optimize/optimize.h"
#include "kernels/copy/copy.h"
#include "ops/layout/append.h"
#include "tensor/container.h"

namespace stridewise {
namespace {

void retypeInputs(Program& program, const std::vector<Type>& types) {
  for (size_t i = 0; i < types.size(); ++i) program.values[program.inputs[i]].type = types[i];
}

/// Builds for what is assumed of the inputs; or, since a model may be valid only where that fails,
/// for what is certain.
Program buildAssuming(const Signature& signature, const Signature::Departures& departures,
                      const std::vector<Type>& assumed,
                      const std::function<Program(const std::vector<Type>&)>& build) {
  try {
    return build(assumed);
  } catch (const Error&) {
    if (!signature.assumesSizes()) throw;
    return build(signature.loosestTypes(departures));
  }
}

/// Whether it is a growing tensor, and shares storage only with feeds that are its beginning.
bool mayKeepGrowing(const Tensor& output, std::span<const Tensor> feeds) {
  return output && isGrowing(output) && std::ranges::all_of(feeds, [&](const Tensor& feed) {
           return feed.storage() != output.storage() ||
                  (feed.bytes() == output.bytes() && feed.strides() == output.strides());
         });
}

/// Makes an output the caller's own.
void detachOutput(Tensor& output) {
  if (!output || isAbsent(output)) return;
  if (isSequence(output)) {
    std::vector<Tensor> elements;
    for (const Tensor& element : elementsOfSequence(output))
      elements.push_back(kernels::copyOf(element));
    output = sequenceOf(output.dtype(), elements);
    return;
  }
  const bool ownsItsStorage =
      output.storage().isUnique() && output.isContiguous() && output.storage().usedBytes() == 0 &&
      output.storage().bytes() == static_cast<size_t>(output.size()) * output.itemSize();
  if (!ownsItsStorage) output = kernels::copyOf(output);
}

}  // namespace

Graph::Graph(Model source, bool optimize)
    : optimize_(optimize),
      signature_(source, inputTypesOf(source.program)),
      source_(std::move(source)),
      defaulted_(prepare()),
      usual_(compile({})) {}

Graph::Graph(const Graph& other, std::vector<Type> inputs)
    : optimize_(other.optimize_),
      signature_(other.source_, std::move(inputs)),
      source_(other.source_),
      defaulted_(other.defaulted_),
      usual_(compile({})) {}

std::shared_ptr<const Program> Graph::prepare() {
  if (optimize_) {
    retypeInputs(source_.program, signature_.loosestTypes({}));
    source_.program = prepareForAnyInputs(std::move(source_.program));
  }
  return source_.defaults.empty() ? nullptr : std::make_shared<const Program>(withDefaults({}));
}

Program Graph::withDefaults(const Signature::Departures& departures) const {
  Program program = source_.program;
  for (size_t i = signature_.requiredCount(); i < program.inputs.size(); ++i) {
    if (signature_.overrides(departures, i)) continue;
    program.values[program.inputs[i]].constant = source_.defaults[i - signature_.requiredCount()];
    // An input with no name keeps the place, and is never fed.
    program.inputs[i] = program.addInput({}, {});
    program.inputs.pop_back();
  }
  return optimize_ ? prepareForAnyInputs(std::move(program)) : program;
}

Executor Graph::compile(const Signature::Departures& departures) const {
  bool overrides = false;
  for (size_t i = 0; i < signature_.types().size(); ++i)
    overrides = overrides || signature_.overrides(departures, i);
  const Program overridden = overrides ? withDefaults(departures) : Program();
  const Program& prepared = overrides ? overridden : defaulted_ ? *defaulted_ : source_.program;
  return {buildAssuming(signature_, departures, signature_.assumedTypes(departures),
                        [&](const std::vector<Type>& types) {
                          return optimize_ ? optimizeForInputs(prepared, types, source_.followsOnnx)
                                           : rebuild(prepared, types, Simplify::Nothing);
                        }),
          optimize_, source_.followsOnnx};
}

Executor& Graph::executorFor(const Signature::Departures& departures) {
  if (departures.empty()) return usual_;
  std::unique_ptr<Executor>& executor = unusual_.touch(departures);
  if (!executor) executor = std::make_unique<Executor>(compile(departures));
  return *executor;
}

const std::vector<Type>& Graph::outputTypes() {
  if (!outputTypes_.empty()) return outputTypes_;
  const auto inferFor = [&](const std::vector<Type>& types) {
    return rebuild(defaulted_ ? *defaulted_ : source_.program, types,
                   optimize_ ? Simplify::ForTheseInputs : Simplify::Nothing);
  };
  const Program general = signature_.assumesSizes()
                              ? buildAssuming(signature_, {}, signature_.types(), inferFor)
                              : Program();
  const Program& typed = signature_.assumesSizes() ? general : program();
  std::vector<Type> types;
  types.reserve(typed.outputs.size());
  for (const Program::Output& output : typed.outputs)
    types.push_back(typed.values[output.value].type);
  return outputTypes_ = std::move(types);
}

std::vector<Tensor> Graph::run(std::span<Tensor> feeds, const Wanted& wanted,
                               const std::vector<std::string>& unknown, Caches caches) {
  if (!wanted.empty() && wanted.size() != program().outputs.size()) {
    fail(ErrorCode::Value, "the graph has ", program().outputs.size(), " outputs");
  }
  std::vector<Tensor> outputs = executorFor(signature_.check(feeds, unknown)).run(feeds, wanted);
  for (Tensor& output : outputs) {
    if (caches == Caches::Copied || !mayKeepGrowing(output, feeds)) detachOutput(output);
  }
  return outputs;
}

std::vector<Tensor> Graph::run(std::span<const Feed> feeds) {
  const std::vector<std::string>& names = signature_.names();
  std::vector<Tensor> ordered(names.size());
  std::vector<std::string> unknown;
  for (const Feed& feed : feeds) {
    const auto place = static_cast<size_t>(std::ranges::find(names, feed.name) - names.begin());
    if (place < names.size()) {
      ordered[place] = feed.tensor;
    } else {
      unknown.push_back(feed.name);
    }
  }
  return run(ordered, {}, unknown);
}

Graph::Profile Graph::profile(std::span<Tensor> feeds, const std::vector<std::string>& unknown) {
  const Executor& executor = executorFor(signature_.check(feeds, unknown));
  return {&executor.program(), executor.profile(feeds)};
}

Graph Graph::withInputs(std::span<const Retyped> inputs) const {
  std::vector<Type> types = signature_.types();
  for (const Retyped& input : inputs) {
    Type& type = types[signature_.placeOf(input.name)];
    type.dtype = input.type.dtype;
    if (!type.isContainer()) type = input.type;
  }
  return {*this, std::move(types)};
}

}  // namespace stridewise
