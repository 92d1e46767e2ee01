#include "graph/feeds.h"

namespace stridewise {
namespace {

using InputNames = std::vector<std::string_view>;

InputNames inputNames(const Program& program) {
  InputNames names;
  for (const ValueId id : program.inputs) names.emplace_back(program.values[id].name);
  return names;
}

/// The size that a symbol was first seen with.
struct SizeBinding {
  const Dim* symbol;
  Index size;
  const Value* input;
};

void checkFeed(const Value& input, const Tensor& feed, std::vector<SizeBinding>& bindings) {
  const Type& declared = input.type;
  const auto refuse = [&](ErrorCode code, const std::string& detail) {
    fail(code, "input '", input.name, "' must be ", declared, ", not ", feed.type(), detail);
  };
  if (feed.dtype() != declared.dtype) refuse(ErrorCode::DType, "");
  if (declared.ranked && feed.rank() != declared.rank()) refuse(ErrorCode::Shape, "");
  for (size_t axis = 0; axis < declared.rank(); ++axis) {
    const Dim& dim = declared.dims[axis];
    const Index size = feed.dim(axis);
    if (!dim.bounds().contains(size)) {
      refuse(ErrorCode::Shape, text(": axis ", axis, " is ", size, ", not ", dim));
    }
    if (dim.isKnown()) continue;
    const auto bound = std::ranges::find_if(
        bindings, [&](const SizeBinding& seen) { return *seen.symbol == dim; });
    if (bound == bindings.end()) {
      bindings.push_back({&dim, size, &input});
    } else if (bound->size != size) {
      refuse(ErrorCode::Shape, text(": axis ", axis, " is ", size, ", but ", dim, " is ",
                                    bound->size, " in input '", bound->input->name, "'"));
    }
  }
}

}  // namespace

size_t findInput(const Program& program, const std::string& name) {
  const InputNames names = inputNames(program);
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    fail(ErrorCode::Value, "unknown input '", name, "'; the inputs are ", names);
  return static_cast<size_t>(found - names.begin());
}

std::vector<Tensor> checkFeeds(const Program& program, std::span<const Feed> feeds) {
  const InputNames names = inputNames(program);
  std::vector<Tensor> ordered(names.size());
  InputNames unknown;
  for (const Feed& feed : feeds) {
    const auto found = std::ranges::find(names, feed.name);
    if (found == names.end()) {
      unknown.emplace_back(feed.name);
    } else {
      ordered[static_cast<size_t>(found - names.begin())] = feed.tensor;
    }
  }
  InputNames missing;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!ordered[i]) missing.push_back(names[i]);
  }
  if (!missing.empty() || !unknown.empty()) {
    fail(ErrorCode::Value, missing.empty() ? "" : text("missing inputs ", missing, "; "),
         unknown.empty() ? "" : text("unknown inputs ", unknown, "; "), "the inputs are ", names);
  }

  std::vector<SizeBinding> bindings;
  for (size_t i = 0; i < names.size(); ++i) {
    checkFeed(program.values[program.inputs[i]], ordered[i], bindings);
  }
  return ordered;
}

}  // namespace stridewise
