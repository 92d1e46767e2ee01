#include "graph/run/signature.h"

#include <algorithm>
#include <unordered_map>

#include "shape/expression.h"
#include "tensor/container.h"

namespace stridewise {
namespace {

// A departure is an open axis and then the first that has its size in this run, or `kIsEmpty`. Or
// it is `~input`, and then the rank that a scalar was fed with, or `kOverridden`.
constexpr int32_t kIsEmpty = -1;
constexpr int32_t kOverridden = -1;

/// A size that prints as `declared` does, and equals only those of the same name and `variant`.
Dim relabelled(const Dim& declared, int64_t least, size_t variant) {
  const Bounds bounds = declared.bounds();
  const Atom* name = soleAtom(declared, Atom::Kind::Name);
  return name != nullptr ? Dim::named(name->name, least, variant)
                         : Dim::bounded(std::max(bounds.min, least), bounds.max);
}

}  // namespace

Signature::Signature(const Model& model, std::vector<Type> types)
    : types_(std::move(types)),
      requiredCount_(types_.size() - model.defaults.size()),
      followsOnnx_(model.followsOnnx),
      enforcesNames_(model.enforcesNames || !model.followsOnnx) {
  std::unordered_map<std::string, ValueIds> alike;
  for (size_t input = 0; input < types_.size(); ++input) {
    names_.push_back(model.program.values[model.program.inputs[input]].name);
    const Dims& dims = types_[input].dims;
    for (size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis].isKnown()) continue;
      ValueIds& group = alike[text(dims[axis], ' ', hashOf(dims[axis]))];
      if (group.empty()) group.push_back(static_cast<ValueId>(axes_.size()));
      axes_.push_back({input, axis, static_cast<int32_t>(group[0])});
    }
  }
}

size_t Signature::placeOf(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) {
    fail(ErrorCode::Value, "unknown input '", name, "'; the inputs are ",
         std::span(names_).first(requiredCount_));
  }
  return static_cast<size_t>(found - names_.begin());
}

Signature::Departures Signature::check(std::span<Tensor> feeds,
                                       const std::vector<std::string>& unknown) const {
  checkCount(feeds, unknown);
  Departures departures;
  for (size_t input = 0; input < feeds.size(); ++input) {
    if (feeds[input]) checkFeed(input, feeds[input], departures);
  }
  checkTies(feeds, departures);
  return departures;
}

void Signature::checkCount(std::span<Tensor> feeds, const std::vector<std::string>& unknown) const {
  if (feeds.size() != names_.size())
    fail(ErrorCode::Value, "there must be ", names_.size(), " feeds");
  std::vector<std::string> missing;
  for (size_t input = 0; input < requiredCount_; ++input) {
    if (!feeds[input] && types_[input].optional) feeds[input] = absentValue();
    if (!feeds[input]) missing.push_back(names_[input]);
  }
  if (missing.empty() && unknown.empty()) return;
  fail(ErrorCode::Value, missing.empty() ? "" : text("missing inputs ", missing, "; "),
       unknown.empty() ? "" : text("unknown inputs ", unknown, "; "), "the inputs are ",
       std::span(names_).first(requiredCount_));
}

void Signature::refuse(ErrorCode code, size_t input, const Tensor& feed,
                       const std::string& detail) const {
  const std::string found = isAbsent(feed)     ? "absent"
                            : isSequence(feed) ? "a sequence"
                                               : text(feed.type());
  fail(code, "input '", names_[input], "' must be ", types_[input], ", not ", found, detail);
}

void Signature::checkFeed(size_t input, const Tensor& feed, Departures& departures) const {
  const Type& declared = types_[input];
  const auto depart = [&](int32_t how) {
    departures.push_back(~static_cast<int32_t>(input));
    departures.push_back(how);
  };
  if (input >= requiredCount_) depart(kOverridden);
  if (isAbsent(feed) && declared.optional) return;
  if (isAbsent(feed) || isSequence(feed) != (declared.sequence != Sequence::No))
    refuse(ErrorCode::DType, input, feed);
  for (const Tensor& element : isSequence(feed) ? elementsOfSequence(feed) : std::span(&feed, 1)) {
    if (element.dtype() != declared.dtype) refuse(ErrorCode::DType, input, element);
  }
  if (declared.ranked && feed.rank() != declared.rank()) {
    if (!followsOnnx_ || declared.rank() > 0 || feed.size() != 1)
      refuse(ErrorCode::Shape, input, feed);
    depart(static_cast<int32_t>(feed.rank()));
  }
  for (size_t axis = 0; axis < declared.rank(); ++axis) {
    if (declared.dims[axis].bounds().contains(feed.dim(axis))) continue;
    refuse(ErrorCode::Shape, input, feed,
           text(": axis ", axis, " is ", feed.dim(axis), ", not ", declared.dims[axis]));
  }
}

void Signature::checkTies(std::span<const Tensor> feeds, Departures& departures) const {
  const auto sizeOf = [&](int32_t index) {
    const Tensor& feed = feeds[axes_[index].input];
    return feed ? feed.dim(axes_[index].axis) : -1;
  };
  // The first axis of each size that differs from its leader's.
  SmallVector<int32_t, 8> rebels;
  for (int32_t index = 0; index < std::ssize(axes_); ++index) {
    const auto [input, axis, leader] = axes_[index];
    const Index size = sizeOf(index);
    if (size < 0 || (size == sizeOf(leader) && (size > 0 || !followsOnnx_))) continue;
    if (enforcesNames_ && size != sizeOf(leader)) {
      refuse(ErrorCode::Shape, input, feeds[input],
             text(": axis ", axis, " is ", size, ", but ", types_[input].dims[axis], " is ",
                  sizeOf(leader), " in input '", names_[axes_[leader].input], "'"));
    }
    const auto place =
        std::ranges::find_if(rebels,
                             [&, own = leader](int32_t other) {
                               return axes_[other].leader == own && sizeOf(other) == size;
                             }) -
        rebels.begin();
    if (place == std::ssize(rebels)) rebels.push_back(index);
    departures.push_back(index);
    departures.push_back(size == 0 ? kIsEmpty : rebels[static_cast<size_t>(place)]);
  }
}

bool Signature::overrides(const Departures& departures, size_t input) const {
  for (size_t i = 0; input >= requiredCount_ && i < departures.size(); i += 2) {
    if (departures[i] == ~static_cast<int32_t>(input)) return true;
  }
  return false;
}

std::vector<Type> Signature::typesWithRanks(const Departures& departures) const {
  std::vector<Type> types = types_;
  for (size_t i = 0; i < departures.size(); i += 2) {
    if (departures[i] >= 0 || departures[i + 1] == kOverridden) continue;
    types[~departures[i]].dims = Dims(static_cast<size_t>(departures[i + 1]), 1);
  }
  return types;
}

std::vector<Type> Signature::assumedTypes(const Departures& departures) const {
  std::vector<Type> types = typesWithRanks(departures);
  if (!followsOnnx_) return types;
  const auto sizeAt = [&](int32_t index) -> Dim& {
    return types[axes_[index].input].dims[axes_[index].axis];
  };
  for (int32_t index = 0; index < std::ssize(axes_); ++index) {
    const int32_t leader = axes_[index].leader;
    sizeAt(index) = leader == index ? relabelled(sizeAt(index), 1, 0) : sizeAt(leader);
  }
  for (size_t i = 0; i < departures.size(); i += 2) {
    const int32_t index = departures[i];
    const int32_t first = departures[i + 1];
    if (index < 0) continue;
    sizeAt(index) = first == kIsEmpty ? 0
                    : first == index  ? relabelled(sizeAt(index), 1, 1 + index)
                                      : sizeAt(first);
  }
  return types;
}

std::vector<Type> Signature::loosestTypes(const Departures& departures) const {
  std::vector<Type> types = typesWithRanks(departures);
  for (size_t index = 0; followsOnnx_ && index < axes_.size(); ++index) {
    Dim& size = types[axes_[index].input].dims[axes_[index].axis];
    size = relabelled(size, 0, 1 + index);
  }
  return types;
}

}  // namespace stridewise
