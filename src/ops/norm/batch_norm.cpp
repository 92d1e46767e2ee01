#include "ops/norm/batch_norm.h"

#include <array>
#include <cmath>

#include "kernels/copy/convert.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/views.h"

namespace stridewise {

Types BatchNorm::infer(Operands in) const {
  static constexpr std::array kRoles{"x", "the scale", "the bias", "the mean", "the variance"};
  for (size_t i = 0; i < kRoles.size(); ++i) requireFloat(in[i], kRoles[i]);
  Type x = in[0];
  if (x.ranked && x.rank() == 0) fail(ErrorCode::Shape, "x needs at least one axis");

  Type channels = spatial ? Type::ofRank(x.dtype, 1) : Type::unranked(x.dtype);
  if (x.rank() == 1) channels = {x.dtype, {1}};
  if (x.rank() > 1)
    channels = {x.dtype, {x.dims.begin() + 1, spatial ? x.dims.begin() + 2 : x.dims.end()}};
  for (size_t i = 1; i < kRoles.size(); ++i) channels = mergeShapes(channels, in[i]);
  if (x.rank() > 1) std::ranges::copy(channels.dims, x.dims.begin() + 1);
  return {x};
}

BatchNorm::Affine BatchNorm::affine(const Tensor& scale, const Tensor& bias, const Tensor& mean,
                                    const Tensor& variance, DType dtype) const {
  const auto doubles = [](const Tensor& source) {
    Tensor copy = Tensor::empty(DType::Float64, source.shape());
    kernels::convertInto(copy, source);
    return copy;
  };
  const Tensor factor = doubles(scale);
  const Tensor offset = doubles(bias);
  const Tensor means = doubles(mean);
  const Tensor variances = doubles(variance);
  for (Index i = 0; i < factor.size(); ++i) {
    factor.data<double>()[i] /= std::sqrt(variances.data<double>()[i] + epsilon);
    offset.data<double>()[i] -= means.data<double>()[i] * factor.data<double>()[i];
  }
  return {kernels::converted(factor, dtype), kernels::converted(offset, dtype)};
}

void BatchNorm::run(Inputs in, Outputs& out) const {
  const Tensor& x = in[0];
  const DType working = promote(x.dtype(), DType::Float32);
  // The mean comes off first: folded into the offset, a large one would swamp the deviations.
  const Affine parts = affine(in[1], in[2], Tensor::zeros(working, in[3].shape()), in[4], working);
  const auto alongChannels = [&](const Tensor& values) {
    return withUnitAxes(values, values.rank(), x.rank() - std::min(x.rank(), values.rank() + 1));
  };
  const Tensor mean = alongChannels(in[3]);
  const Tensor factor = alongChannels(parts.factor);
  const Tensor offset = alongChannels(parts.offset);

  BlockProgram program;
  BlockProgram::Value value = program.convert(program.input(0, x.dtype()), working);
  value = Binary{BinaryKind::Sub}.emit(program, value, program.input(1, mean.dtype()));
  value = Binary{BinaryKind::Mul}.emit(program, value, program.input(2, working));
  value = Binary{BinaryKind::Add}.emit(program, value, program.input(3, working));
  program.finish(program.convert(value, x.dtype()));
  program.run(std::array{&x, &mean, &factor, &offset}, out.allocateElementwise(in));
}

}  // namespace stridewise
