#include "ops/random/random.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/copy/convert.h"
#include "ops/core/eager.h"
#include "ops/layout/reshape.h"
#include "ops/norm/normalization.h"
#include "ops/reduce/cumsum.h"

namespace stridewise {
namespace {

kernels::RandomStream& startedStream(std::optional<kernels::RandomStream>& stream,
                                     std::optional<double> seed) {
  if (stream) return *stream;
  auto bits = std::bit_cast<uint64_t>(seed.value_or(0) + 0.0);
  if (!seed && getentropy(&bits, sizeof bits) != 0) {
    fail(ErrorCode::State, "the system has no entropy; give a seed");
  }
  return stream.emplace(bits);
}

}  // namespace

Types Random::infer(Operands in) const {
  const Operand scalar{{in.has(1) ? in[1].dtype : dtype, {}}};
  requireFloat(scalar, "the result");
  return Expand{}.infer(std::array{&scalar, &in[0]});
}

void Random::run(Inputs /*in*/, Outputs& out) const {
  const Tensor& result = out.allocate();
  kernels::RandomStream& source = startedStream(stream, seed);
  const int bits = out.dtype() == DType::Float16 ? 11 : out.dtype() == DType::Float32 ? 24 : 53;
  // Just over half a step below the end, so that rounding to the dtype never reaches it.
  const double end = offset + scale;
  const double most = std::max(offset, end - std::ldexp(1.001 * std::abs(end), -bits));
  std::array<double, 512> block;
  for (Index done = 0, count = 0; done < result.size(); done += count) {
    count = std::min(std::ssize(block), result.size() - done);
    if (distribution == Distribution::Uniform) {
      source.fillUniform(block.data(), count, offset, scale, bits);
      for (double& value : std::span(block).first(count)) value = std::min(value, most);
    } else {
      source.fillNormal(block.data(), count, offset, scale);
    }
    kernels::convertRow(out.dtype(), advanceBytes(result.bytes(), done, result.itemSize()),
                        DType::Float64, block.data(), 1, count);
  }
}

Types Multinomial::infer(Operands in) const {
  requireFloat(in[0], "the logits");
  requireRank(in[0], 2, "the logits");
  if (samples < 0) fail(ErrorCode::Value, "cannot draw ", samples, " samples");
  const Type result{dtype, {in[0].ranked ? in[0].dims[0] : Dim::unknown(), samples}};
  requireInteger(result, "the result");
  return {result};
}

void Multinomial::run(Inputs in, Outputs& out) const {
  const Tensor chances = evaluate(Softmax{}, {kernels::converted(in[0], DType::Float64)});
  const Tensor totals = evaluate(CumSum{}, {chances, Tensor::ofInts({1})});
  const Tensor drawn = Tensor::empty(DType::Int32, out.shape());
  kernels::RandomStream& source = startedStream(stream, seed);
  const Index classes = totals.dim(1);
  for (Index i = 0; i < drawn.size(); ++i) {
    const Index row = i / drawn.dim(1);
    const double* const first = totals.data<double>() + row * classes;
    const double total = classes > 0 ? first[classes - 1] : 0;
    if (!(total > 0)) {
      fail(ErrorCode::Value, "row ", row, " of the logits has no finite largest value");
    }
    const double* const found = std::upper_bound(first, first + classes - 1, source.unit() * total);
    drawn.data<int32_t>()[i] = static_cast<int32_t>(found - first);
  }
  out.set(0, kernels::converted(drawn, dtype));
}

}  // namespace stridewise
