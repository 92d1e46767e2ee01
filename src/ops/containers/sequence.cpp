#include "ops/containers/sequence.h"

#include <algorithm>
#include <vector>

#include "ops/core/eager.h"
#include "ops/layout/concat.h"
#include "ops/layout/views.h"
#include "shape/axes.h"
#include "tensor/container.h"

namespace stridewise {
namespace {

/// Checks that the first `sequenceCount` inputs are sequences, and the others tensors.
void requireKinds(Operands in, size_t sequenceCount) {
  for (size_t i = 0; i < in.size(); ++i) {
    if (!in.has(i) || (!in[i].optional && (in[i].sequence != Sequence::No) == (i < sequenceCount)))
      continue;
    fail(ErrorCode::DType, "input ", i, " must be a ",
         std::string_view(i < sequenceCount ? "sequence" : "tensor"), ", not ", Type(in[i]));
  }
}

Type asSequence(Type element) {
  element.sequence = Sequence::Yes;
  return element;
}

/// From 0 to `count - 1`, or also to `count` if it `mayBeEnd`.
size_t positionIn(const Tensor& given, size_t count, bool mayBeEnd) {
  requireOneElement(given.type(), "the position");
  const int64_t position = intsOf(given).front();
  const auto length = static_cast<int64_t>(count);
  if (position < -length || position >= length + (mayBeEnd ? 1 : 0)) {
    fail(ErrorCode::Index, "position ", position, " is out of range for a sequence of ", count);
  }
  return static_cast<size_t>(position < 0 ? position + length : position);
}

std::vector<Tensor> splitIntoElements(const MakeSequence& op, Inputs in) {
  const Tensor& x = in[0];
  const size_t axis = normalizeAxis(op.axis, x.rank());
  const Ints sizes = in.has(1) ? intsOf(in[1]) : Ints{1};
  const bool isListed = in.has(1) && in[1].rank() > 0;
  const auto refuse = [&] {
    fail(ErrorCode::Shape, "the sizes ", sizes, " do not split an axis of size ", x.dim(axis));
  };
  if (!isListed && sizes[0] < 1) refuse();
  std::vector<Tensor> parts;
  Index start = 0;
  while (isListed ? parts.size() < sizes.size() : start < x.dim(axis)) {
    const int64_t left = x.dim(axis) - start;
    const int64_t size = isListed ? sizes[parts.size()] : std::min(sizes[0], left);
    if (size < 0 || size > left) refuse();
    const Tensor part = x.narrowed(axis, start, static_cast<Index>(size));
    parts.push_back(withoutAxes(part, axis, op.keepsAxis || in.has(1) ? 0 : 1));
    start += static_cast<Index>(size);
  }
  if (start != x.dim(axis)) refuse();
  return parts;
}

}  // namespace

Type typeOfElement(const Type& many) {
  Type element{many.dtype, many.dims, many.ranked};
  for (Dim& size : element.dims) {
    if (!size.isNamed()) size = Dim::bounded(size.bounds().min, size.bounds().max);
  }
  return element;
}

Tensor joinElements(std::span<const Tensor> elements, int64_t axis, bool stacks) {
  std::vector<const Tensor*> parts;
  for (const Tensor& element : elements) parts.push_back(&element);
  return evaluateAll(Concat{axis, stacks}, parts).front();
}

std::string_view MakeSequence::name() const {
  return std::array{"SequenceConstruct", "SequenceInsert", "SequenceErase",
                    "SplitToSequence"}[static_cast<size_t>(way)];
}

Types MakeSequence::infer(Operands in) const {
  requireKinds(in, way == Way::Insert || way == Way::Erase ? 1 : 0);
  if (way == Way::Construct) {
    Type type{in.has(0) ? in[0].dtype : dtype, {}, false, Sequence::Empty};
    for (size_t i = 0; i < in.size(); ++i) type = eitherType(type, asSequence(in[i]));
    return {type};
  }
  const size_t last = way == Way::Insert ? 2 : 1;
  if (in.has(last)) requireInteger(in[last], way == Way::Split ? "the sizes" : "the position");
  if (way != Way::Split)
    return {way == Way::Insert ? eitherType(in[0], asSequence(in[1])) : Type(in[0])};
  Type part = in[0];
  if (part.ranked) {
    const size_t along = normalizeAxis(axis, part.rank());
    part.dims[along] = in.has(1) ? Dim::unknown() : 1;
    if (!keepsAxis && !in.has(1)) part.dims.eraseAt(along);
  }
  return {asSequence(part)};
}

void MakeSequence::run(Inputs in, Outputs& out) const {
  std::vector<Tensor> elements;
  if (way == Way::Split) {
    elements = splitIntoElements(*this, in);
  } else if (way == Way::Construct) {
    for (size_t i = 0; i < in.size(); ++i) elements.push_back(in[i]);
  } else {
    const std::span<const Tensor> old = elementsOfSequence(in[0]);
    const bool inserts = way == Way::Insert;
    const size_t given = inserts ? 2 : 1;
    const size_t place = in.has(given) ? positionIn(in[given], old.size(), inserts)
                         : inserts     ? old.size()
                                       : positionIn(Tensor::ofInts({-1}), old.size(), false);
    if (inserts && place == old.size()) {
      out.set(0, appended(in[0], in[1]));
      return;
    }
    if (!inserts && place + 1 == old.size()) {
      out.set(0, in[0].narrowed(0, 0, static_cast<Index>(place)));
      return;
    }
    for (size_t i = 0; i < old.size(); ++i) {
      if (inserts && i == place) elements.push_back(in[1]);
      if (inserts || i != place) elements.push_back(old[i]);
    }
  }
  out.set(0, sequenceOf(out.dtype(), elements));
}

std::string_view ReadSequence::name() const {
  if (way == Way::Concat || way == Way::Stack) return "ConcatFromSequence";
  return way == Way::Length ? "SequenceLength" : "SequenceAt";
}

Types ReadSequence::infer(Operands in) const {
  if (way == Way::AtOrWhole && !in[0].isContainer()) return {in[0]};
  requireKinds(in, 1);
  if (way == Way::Length) return {Type{DType::Int64, {}}};
  Type result = typeOfElement(in[0]);
  if (way == Way::At || way == Way::AtOrWhole) {
    requireInteger(in[1], "the position");
  } else if (result.ranked && way == Way::Stack) {
    result.dims.insertAt(normalizeAxis(axis, result.rank() + 1), Dim::unknown());
  } else if (result.ranked) {
    result.dims[normalizeAxis(axis, result.rank())] = Dim::unknown();
  }
  return {result};
}

void ReadSequence::run(Inputs in, Outputs& out) const {
  if (!isSequence(in[0])) {
    out.set(0, in[0]);
    return;
  }
  const std::span<const Tensor> elements = elementsOfSequence(in[0]);
  if (way == Way::Length) {
    out.set(0, Tensor::scalar<int64_t>(std::ssize(elements)));
  } else if (way == Way::Concat || way == Way::Stack) {
    out.set(0, joinElements(elements, axis, way == Way::Stack));
  } else {
    out.set(0, elements[positionIn(in[1], elements.size(), false)]);
  }
}

}  // namespace stridewise
