#include "ops/layout/range.h"

#include <cmath>

#include "kernels/copy/convert.h"
#include "ops/core/weak_scalar.h"

namespace stridewise {
namespace {

Dim integerRangeLength(Operands in) {
  const std::optional<Dims> start = in[0].symbolicInts("start");
  const std::optional<Dims> stop = in[1].symbolicInts("stop");
  const std::optional<Ints> step = in[2].knownInts("step");
  if (!start || !stop || !step) return Dim::unknown();
  const int64_t stride = step->front();
  if (stride == 0) fail(ErrorCode::Value, "step must not be 0");
  const Dim& from = stride > 0 ? start->front() : stop->front();
  const Dim& to = stride > 0 ? stop->front() : start->front();
  if (alwaysAtMost(to, from)) return 0;
  return maxDim(ceilDiv(to - from, stride > 0 ? stride : (Dim(0) - stride).value()), 0);
}

Dim floatRangeLength(Operands in) {
  if (in[0].value == nullptr || in[1].value == nullptr || in[2].value == nullptr) {
    return Dim::unknown();
  }
  const auto start = in[0].value->element<double>(0);
  const auto stop = in[1].value->element<double>(0);
  const auto step = in[2].value->element<double>(0);
  const double length = std::ceil((stop - start) / step);
  if (!std::isfinite(length)) {
    fail(ErrorCode::Value, "there is no range from ", start, " to ", stop, " with step ", step);
  }
  return convertElement<int64_t>(std::max(length, 0.0));
}

/// `T` is uint64 for integers, whose products may wrap on the way to a value that fits.
template <class T>
void fillRange(const Tensor& result, DType counted, T start, T step) {
  constexpr Index kBlock = 256;
  std::array<T, kBlock> block;
  for (Index done = 0; done < result.size();) {
    const Index count = std::min(kBlock, result.size() - done);
    for (Index i = 0; i < count; ++i) block[i] = start + static_cast<T>(done + i) * step;
    kernels::convertRow(result.dtype(), advanceBytes(result.bytes(), done, result.itemSize()),
                        counted, block.data(), 1, count);
    done += count;
  }
}

void checkEndsFit(const Tensor& result, uint64_t start, uint64_t step, bool isUnsigned) {
  if (result.size() == 0) return;
  PeerDType target;
  target.add(result.dtype());
  for (const uint64_t end : {start, start + static_cast<uint64_t>(result.size() - 1) * step}) {
    target.resolve(isUnsigned ? WeakScalar(end) : WeakScalar(static_cast<int64_t>(end)));
  }
}

bool countsInIntegers(DType start, DType stop, DType step) {
  return isInteger(start) && isInteger(stop) && isInteger(step);
}

}  // namespace

Types Range::infer(Operands in) const {
  requireOneElement(in[0], "start");
  requireOneElement(in[1], "stop");
  requireOneElement(in[2], "step");
  const DType given = promote(promote(in[0].dtype, in[1].dtype), in[2].dtype);
  const bool whole = countsInIntegers(in[0].dtype, in[1].dtype, in[2].dtype);
  return {Type{dtype.value_or(given), {whole ? integerRangeLength(in) : floatRangeLength(in)}}};
}

void Range::run(Inputs in, Outputs& out) {
  if (countsInIntegers(in[0].dtype(), in[1].dtype(), in[2].dtype())) {
    const auto start = in[0].element<uint64_t>(0);
    const auto step = in[2].element<uint64_t>(0);
    const Tensor& result = out.allocate();
    checkEndsFit(result, start, step,
                 in[0].element<double>(0) >= 0 && in[1].element<double>(0) >= 0);
    fillRange(result, DType::Int64, start, step);
  } else {
    fillRange(out.allocate(), DType::Float64, in[0].element<double>(0), in[2].element<double>(0));
  }
}

}  // namespace stridewise
