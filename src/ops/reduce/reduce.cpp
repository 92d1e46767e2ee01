#include "ops/reduce/reduce.h"

#include "kernels/copy/plane.h"

namespace stridewise {
namespace {

AxisSet everyAxis(size_t rank) { return {(1ULL << rank) - 1}; }

Type reducedType(const Type& x, AxisSet axes, bool keepDims) {
  Type result{x.dtype, {}};
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (!axes[axis]) {
      result.dims.push_back(x.dims[axis]);
    } else if (keepDims) {
      result.dims.push_back(1);
    }
  }
  return result;
}

/// What holds whichever axes are fed. `axes` is absent if not even their count is known.
Type reducedOverFedAxes(const Reduce& op, const Type& x, const std::optional<Dims>& axes) {
  if (axes && x.rank() == 0) fail(ErrorCode::Shape, "a scalar has no axis to reduce");
  AxisSet certain;
  for (const Dim& axis : axes.value_or(Dims())) {
    if (axis.isKnown()) certain[normalizeAxis(axis.value(), x.rank())] = true;
  }
  if (x.rank() == 1 && (axes || !op.noopWithEmptyAxes)) certain[0] = true;
  if (certain.count() == x.rank()) return reducedType(x, certain, op.keepDims);

  Type result{x.dtype, {}};
  if (op.keepDims) {
    for (size_t axis = 0; axis < x.rank(); ++axis) {
      result.dims.push_back(certain[axis] ? 1 : eitherDim(x.dims[axis], 1));
    }
    return result;
  }
  // Two or more axes may repeat each other.
  if (!axes || axes->size() > 1) return Type::unranked(x.dtype);
  for (size_t axis = 1; axis < x.rank(); ++axis) {
    result.dims.push_back(eitherDim(x.dims[axis - 1], x.dims[axis]));
  }
  return result;
}

/// The output as the kernel takes it: with size 1 on each reduced axis.
Tensor withReducedAxes(const Tensor& out, size_t rank, AxisSet axes) {
  if (out.rank() == rank) return out;
  Extents shape(rank, 1);
  Extents strides(rank);
  for (size_t axis = 0, kept = 0; axis < rank; ++axis) {
    if (axes[axis]) continue;
    shape[axis] = out.dim(kept);
    strides[axis] = out.stride(kept++);
  }
  return out.view(std::move(shape), std::move(strides));
}

}  // namespace

std::string_view Reduce::name() const {
  static constexpr std::array kNames{
      "ReduceSum",       "ReduceMean",   "ReduceProd",      "ReduceMax",      "ReduceMin",
      "ReduceAny",       "ReduceAll",    "ReduceL1",        "ReduceL2",       "ReduceMaxAbs",
      "ReduceSumSquare", "ReduceLogSum", "ReduceLogSumExp", "ReduceVariance", "ReduceStd",
      "ArgMax",          "ArgMin"};
  return kNames[static_cast<size_t>(reduction)];
}

DType Reduce::dtypeFor(DType dtype) const {
  switch (reduction) {
    case Reduction::Any:
    case Reduction::All:
      return DType::Bool;
    case Reduction::Max:
    case Reduction::Min:
      return dtype;
    case Reduction::ArgMax:
    case Reduction::ArgMin:
      fail(ErrorCode::Value, "positions come from ArgMax and ArgMin");
    default:
      break;
  }
  if (!followsNumpy) {
    if (dtype == DType::Bool) fail(ErrorCode::DType, "bool takes only max and min");
    return dtype;
  }
  if (reduction != Reduction::Sum && reduction != Reduction::Prod) return floatFor(dtype);
  if (isFloat(dtype)) return dtype;
  return isUnsignedInteger(dtype) ? DType::UInt64 : DType::Int64;
}

AxisSet Reduce::axesOf(const Ints& given, size_t rank) const {
  if (followsNumpy) normalizeDistinctAxes(given, rank);
  return given.empty() && !noopWithEmptyAxes ? everyAxis(rank) : normalizeAxes(given, rank);
}

Types Reduce::infer(Operands in) const {
  const Type x = in[0].withDType(dtypeFor(in[0].dtype));
  if (in.has(1) && in[1].rank() > 1) requireRank(in[1], 1, "the axes");
  const std::optional<Ints> axes = in.has(1) ? in[1].knownInts("the axes") : Ints();
  if (!x.ranked) {
    const bool givesScalar = axes && axes->empty() && !noopWithEmptyAxes && !keepDims;
    return {givesScalar ? Type{x.dtype, {}} : x};
  }
  if (!axes) return {reducedOverFedAxes(*this, x, in[1].symbolicInts("the axes"))};
  return {reducedType(x, axesOf(*axes, x.rank()), keepDims)};
}

void Reduce::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const AxisSet axes = axesOf(in.has(1) ? intsOf(in[1]) : Ints(), x.rank());
  // In ONNX Runtime the mean of nothing is 0.
  const bool sums = reduction == Reduction::Mean && !followsNumpy && x.size() == 0;
  kernels::reduceInto(withReducedAxes(out.allocate(), x.rank(), axes), x, axes,
                      sums ? Reduction::Sum : reduction, correction);
}

AxisSet ArgReduce::axesOf(size_t rank) const {
  return axis ? normalizeAxes({*axis}, rank) : everyAxis(rank);
}

Types ArgReduce::infer(Operands in) const {
  const Type x = in[0].withDType(positions);
  if (!x.ranked) return {axis || keepDims ? x : Type{positions, {}}};
  const AxisSet axes = axesOf(x.rank());
  for (size_t i = 0; i < x.rank(); ++i) {
    if (axes[i] && x.dims[i].is(0)) {
      fail(ErrorCode::Shape, "axis ", i, " of shape ", x.dims, " is empty, so it has no ",
           largest ? "largest" : "smallest", " element");
    }
  }
  return {reducedType(x, axes, keepDims)};
}

void ArgReduce::run(Inputs in, Outputs& out) const {
  Tensor x = in[0];
  const AxisSet axes = axesOf(x.rank());
  const Tensor& result = out.allocate();
  for (size_t i = 0; selectsLast && i < x.rank(); ++i) {
    if (axes[i]) x = kernels::reversedAlong(x, i);
  }
  kernels::reduceInto(withReducedAxes(result, x.rank(), axes), x, axes,
                      largest ? Reduction::ArgMax : Reduction::ArgMin);
  if (!selectsLast) return;
  visitWidth(result.itemSize(), [&]<class T>() {
    for (Index i = 0; i < result.size(); ++i) {
      result.data<T>()[i] = static_cast<T>(x.size() / result.size() - 1 - result.data<T>()[i]);
    }
  });
}

}  // namespace stridewise
