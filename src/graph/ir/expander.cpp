#include "graph/ir/expander.h"

#include "graph/ir/contents.h"
#include "graph/ir/widening.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/concat.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "shape/axes.h"

namespace stridewise {
namespace {

Wire combineWires(BinaryKind kind, Wire a, Wire b) {
  return (*(a ? a : b).expander)(Binary{kind}, {a, b});
}

}  // namespace

Wire operator+(Wire a, Wire b) { return combineWires(BinaryKind::Add, a, b); }
Wire operator+(Wire a, double b) { return a + a.expander->number(b); }
Wire operator-(Wire a, Wire b) { return combineWires(BinaryKind::Sub, a, b); }
Wire operator-(Wire a, double b) { return a - a.expander->number(b); }
Wire operator*(Wire a, Wire b) { return combineWires(BinaryKind::Mul, a, b); }
Wire operator*(Wire a, double b) { return a * a.expander->number(b); }
Wire operator/(Wire a, Wire b) { return combineWires(BinaryKind::TruncDiv, a, b); }
Wire operator/(Wire a, double b) { return a / a.expander->number(b); }
Wire operator-(double a, Wire b) { return b.expander->number(a) - b; }
Wire operator/(double a, Wire b) { return b.expander->number(a) / b; }

void Expander::output(size_t i, Wire value) {
  if (outputs_.size() <= i) outputs_.resize(i + 1, kNoValue);
  outputs_[i] = value.id;
}

Wire Expander::operator()(const Op& op, std::initializer_list<Wire> inputs) {
  return all(op, inputs).front();
}

Wires Expander::all(const Op& op, const Wires& inputs) {
  ValueIds ids;
  for (const Wire& input : inputs) ids.push_back(input.id);
  Wires results;
  for (const ValueId id : emit(op, std::move(ids))) results.push_back({this, id});
  return results;
}

Wire Expander::constant(Tensor tensor) {
  return {this, builder_->addConstant("constant", std::move(tensor))};
}

Wire Expander::ints(const Ints& values) { return constant(Tensor::ofInts(values)); }

Wire Expander::number(double value) { return {this, builder_->addScalar(value)}; }

Wire Expander::shape(Wire x, int64_t start, int64_t end) {
  return (*this)(ShapeOf{start, end}, {x});
}

Wire Expander::join(std::initializer_list<Wire> parts) { return (*this)(Concat{}, parts); }

Wire Expander::reshape(Wire x, Wire shape) { return (*this)(Reshape{}, {x, shape}); }

Wire Expander::transpose(Wire x, const Ints& order) { return (*this)(Transpose{order}, {x}); }

Wire Expander::cast(Wire x, DType dtype) { return (*this)(Cast{dtype}, {x}); }

Wire Expander::castLike(Wire x, Wire like) { return (*this)(Cast{}, {x, like}); }

Type Expander::type(Wire x) const {
  if (!x) fail(ErrorCode::Value, "an input that it needs is omitted");
  if (!knowsTypes_ && !isConstant(x) && !isDeferred(builder_->program(), x.id)) throw NotYet{};
  return builder_->program().values[x.id].type;
}

size_t Expander::rank(Wire x) const {
  const Type known = type(x);
  if (!known.ranked) throw NotYet{};
  return known.rank();
}

void Expander::requireRank(Wire x, size_t rank, std::string_view role) const {
  if (x) stridewise::requireRank(builder_->program().values[x.id].type, rank, role);
}

int64_t Expander::size(Wire x, int64_t axis) const {
  const size_t place = normalizeAxis(axis, rank(x));
  const Dim known = type(x).dims[place];
  if (!known.isKnown()) throw NotYet{};
  return known.value();
}

Tensor Expander::value(Wire x) const {
  const Type known = type(x);
  const Value& source = builder_->program().values[x.id];
  if (source.constant) return source.constant;
  std::optional<Tensor> spelt =
      source.contents ? tensorOfContents(known, *source.contents) : std::nullopt;
  if (!spelt) throw NotYet{};
  return std::move(*spelt);
}

}  // namespace stridewise
