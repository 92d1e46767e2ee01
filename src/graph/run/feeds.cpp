#include "graph/run/feeds.h"

#include "shape/expression.h"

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
  Index size;
  const Value* input;
};

struct DimOrder {
  bool operator()(const Dim* a, const Dim* b) const { return compareDims(*a, *b) < 0; }
};

using SizeBindings = std::map<const Dim*, SizeBinding, DimOrder>;

void checkFeed(const Value& input, const Tensor& feed, SizeBindings& bindings) {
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
    const SizeBinding& bound = bindings.try_emplace(&dim, SizeBinding{size, &input}).first->second;
    if (bound.size != size) {
      refuse(ErrorCode::Shape, text(": axis ", axis, " is ", size, ", but ", dim, " is ",
                                    bound.size, " in input '", bound.input->name, "'"));
    }
  }
}

}  // namespace

InputPlaces::InputPlaces(const Program& program) : names_(inputNames(program)) {
  for (size_t i = 0; i < names_.size(); ++i) places_.try_emplace(names_[i], i);
}

std::optional<size_t> InputPlaces::find(std::string_view name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? std::optional(found->second) : std::nullopt;
}

size_t InputPlaces::require(std::string_view name) const {
  const std::optional<size_t> place = find(name);
  if (!place) fail(ErrorCode::Value, "unknown input '", name, "'; the inputs are ", names_);
  return *place;
}

std::vector<Tensor> checkFeeds(const Program& program, std::span<const Feed> feeds) {
  const InputPlaces places(program);
  const InputNames& names = places.names();
  std::vector<Tensor> ordered(names.size());
  InputNames unknown;
  for (const Feed& feed : feeds) {
    if (const std::optional<size_t> place = places.find(feed.name)) {
      ordered[*place] = feed.tensor;
    } else {
      unknown.emplace_back(feed.name);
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

  SizeBindings bindings;
  for (size_t i = 0; i < names.size(); ++i) {
    checkFeed(program.values[program.inputs[i]], ordered[i], bindings);
  }
  return ordered;
}

}  // namespace stridewise
