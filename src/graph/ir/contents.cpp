#include "graph/ir/contents.h"

#include <numeric>

#include "kernels/copy/convert.h"
#include "ops/core/eager.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/shape_of.h"

namespace stridewise {
namespace {

constexpr int64_t kMostContents = 64;

Bounds boundsOfDType(DType dtype) {
  if (dtype == DType::Bool) return {0, 1};
  const size_t bits = 8 * itemSize(dtype) - (isSignedInteger(dtype) ? 1 : 0);
  const auto max = static_cast<int64_t>((uint64_t{1} << bits) - 1);
  return {isSignedInteger(dtype) ? -max - 1 : 0, max};
}

Dim anyElement(DType dtype) {
  const Bounds bounds = boundsOfDType(dtype);
  return Dim::bounded(bounds.min, bounds.max);
}

/// `element` if the dtype surely holds it; otherwise it may have wrapped, and nothing is known.
Dim elementAs(DType dtype, const std::optional<Dim>& element) {
  const Bounds range = boundsOfDType(dtype);
  const bool fits =
      element && range.contains(element->bounds().min) && range.contains(element->bounds().max);
  return fits ? *element : anyElement(dtype);
}

Dims elementsOf(const Operand& operand) {
  if (operand.contents != nullptr) return *operand.contents;
  Dims elements;
  for (Index i = 0; i < operand.elementCount().value(); ++i) {
    elements.push_back(operand.value != nullptr ? Dim(operand.value->element<int64_t>(i))
                                                : anyElement(operand.dtype));
  }
  return elements;
}

/// Adds the operand's elements to `table`, and gives a tensor of their places in it.
Tensor placesIn(Dims& table, const Operand& operand) {
  Tensor places = Tensor::empty(DType::Int64, operand.extents());
  std::iota(places.data<int64_t>(), places.data<int64_t>() + places.size(), table.size());
  const Dims elements = elementsOf(operand);
  table.append(elements.begin(), elements.end());
  return places;
}

/// Runs the operator itself: on known inputs as they are, and on places in a table for the symbolic
/// elements that it moves. No operator needs a second rule for contents.
std::optional<Dims> contentsByRunning(const Op& op, Operands in, const Type& out) {
  const auto isKnown = [&](size_t i) {
    return !in.has(i) || in[i].value != nullptr ||
           (in[i].contents != nullptr && std::ranges::all_of(*in[i].contents, &Dim::isKnown));
  };
  bool symbolic = false;
  for (size_t i = 0; i < in.size(); ++i) {
    if (!isKnown(i) && !op.movesInput(i)) return std::nullopt;
    // A large constant is left to folding, which has a budget.
    if (in.has(i) && in[i].elementCount().bounds().max > kMostContents) return std::nullopt;
    symbolic = symbolic || !isKnown(i);
  }

  Dims table{0};  // Operators fill gaps with zero.
  Tensors tensors(in.size());
  SmallVector<const Tensor*, 4> pointers(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    if (!in.has(i)) continue;
    if (symbolic && op.movesInput(i)) {
      if (!mayHaveContents(in[i]) || in[i].dtype != out.dtype) return std::nullopt;
      tensors[i] = placesIn(table, in[i]);
    } else {
      tensors[i] = in[i].value != nullptr
                       ? *in[i].value
                       : tensorOfContents(in[i], *in[i].contents).value_or(Tensor());
    }
    pointers[i] = &tensors[i];
  }
  const Tensor result = evaluateAll(op, pointers).front();
  Dims contents;
  for (Index i = 0; i < result.size(); ++i) {
    const auto element = result.element<int64_t>(i);
    contents.push_back(symbolic ? table[static_cast<size_t>(element)] : element);
  }
  return contents;
}

std::optional<Dim> truthOf(bool always, bool never) {
  if (always == never) return std::nullopt;
  return always ? 1 : 0;
}

std::optional<Dim> combineElements(BinaryKind kind, const Dim& a, const Dim& b) {
  switch (kind) {
    case BinaryKind::Add:
      return a + b;
    case BinaryKind::Sub:
      return a - b;
    case BinaryKind::Mul:
      return a * b;
    case BinaryKind::Max:
      return maxDim(a, b);
    case BinaryKind::Min:
      return minDim(a, b);
    case BinaryKind::TruncDiv:
      if (b.bounds().min <= 0) return std::nullopt;
      if (b.isKnown() && a.bounds().min >= 0) return floorDiv(a, b.value());
      return exactDiv(a, b);
    case BinaryKind::Mod:
      if (!b.isKnown() || b.value() <= 0) return std::nullopt;
      return exactDiv(a, b) ? Dim(0) : Dim::bounded(0, b.value() - 1);
    case BinaryKind::Equal:
      return truthOf(a == b, !mergeDim(a, b));
    case BinaryKind::NotEqual:
      return truthOf(!mergeDim(a, b), a == b);
    case BinaryKind::Less:
      return truthOf(alwaysLess(a, b), alwaysAtMost(b, a));
    case BinaryKind::LessOrEqual:
      return truthOf(alwaysAtMost(a, b), alwaysLess(b, a));
    case BinaryKind::Greater:
      return combineElements(BinaryKind::Less, b, a);
    case BinaryKind::GreaterOrEqual:
      return combineElements(BinaryKind::LessOrEqual, b, a);
    default:
      return std::nullopt;
  }
}

/// Symbols stand for exact integers, so arithmetic that could wrap int64 must claim nothing.
bool cannotWrap(BinaryKind kind, const Dim& a, const Dim& b) {
  const auto magnitude = [](const Dim& element) {
    return std::max(-static_cast<double>(element.bounds().min),
                    static_cast<double>(element.bounds().max));
  };
  constexpr double kSafe = 0x1.fp62;
  if (kind == BinaryKind::Mul) return magnitude(a) * magnitude(b) < kSafe;
  return (kind != BinaryKind::Add && kind != BinaryKind::Sub) ||
         magnitude(a) + magnitude(b) < kSafe;
}

/// Nothing also where the coefficients of the polynomials overflow, although their values do not.
std::optional<Dim> combineSafely(BinaryKind kind, const Dim& a, const Dim& b) {
  try {
    return cannotWrap(kind, a, b) ? combineElements(kind, a, b) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

Dims contentsOfBinary(BinaryKind kind, Operands in, const Type& out) {
  Dims table;
  const Tensor left = placesIn(table, in[0]).broadcastTo(out.extents());
  const Tensor right = placesIn(table, in[1]).broadcastTo(out.extents());
  Dims contents;
  for (Index i = 0; i < left.size(); ++i) {
    const Dim& a = table[left.element<size_t>(i)];
    const Dim& b = table[right.element<size_t>(i)];
    contents.push_back(elementAs(out.dtype, combineSafely(kind, a, b)));
  }
  return contents;
}

}  // namespace

bool mayHaveContents(const Type& type) {
  // A dimension is an int64, which cannot hold every uint64.
  return !isFloat(type.dtype) && type.dtype != DType::UInt64 && !type.isContainer() &&
         type.isStatic() && type.elementCount().value() <= kMostContents;
}

std::optional<Dims> inferContents(const Op& op, Operands in, const Type& out) {
  if (!mayHaveContents(out) || op.traits().impure) return std::nullopt;
  if (op.traits().takesContainers && op.as<Identity>() == nullptr) return std::nullopt;
  if (const auto* shape = op.as<ShapeOf>()) return shape->sizesOf(in[0]);
  if (op.as<SizeOf>() != nullptr) return Dims{in[0].elementCount()};
  if (std::optional<Dims> contents = contentsByRunning(op, in, out)) return contents;

  if (const auto* binary = op.as<Binary>()) {
    const bool isTraced = in[0].contents != nullptr || in[1].contents != nullptr;
    if (!isTraced || !mayHaveContents(in[0]) || !mayHaveContents(in[1])) return std::nullopt;
    return contentsOfBinary(binary->kind, in, out);
  }
  if (op.as<Cast>() == nullptr || in[0].contents == nullptr) return std::nullopt;
  Dims contents = *in[0].contents;
  for (Dim& element : contents) element = elementAs(out.dtype, element);
  return contents;
}

std::optional<Tensor> tensorOfContents(const Type& type, const Dims& contents) {
  if (!std::ranges::all_of(contents, &Dim::isKnown)) return std::nullopt;
  const Tensor tensor = Tensor::empty(DType::Int64, type.extents());
  std::ranges::transform(contents, tensor.data<int64_t>(), &Dim::value);
  return kernels::converted(tensor, type.dtype);
}

}  // namespace stridewise
