#include "ops/recurrent/lstm.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/matmul/gemm.h"
#include "ops/matmul/matrix_operands.h"

namespace stridewise {
namespace {

/// The sizes of an input that must have the shape `expected`, merged with it.
Dims expectLstmShape(const Type& input, const Dims& expected, std::string_view role) {
  requireRank(input, expected.size(), role);
  Dims merged = expected;
  for (size_t axis = 0; axis < input.rank(); ++axis) {
    const std::optional<Dim> size = mergeDim(input.dims[axis], expected[axis]);
    if (!size) fail(ErrorCode::Shape, role, " must have shape ", expected, ", not ", input.dims);
    merged[axis] = *size;
  }
  return merged;
}

/// The number of steps in each sequence of the batch.
Extents sequenceLengths(Inputs in, Index steps, Index batch) {
  Extents lengths(static_cast<size_t>(batch), steps);
  for (Index i = 0; in.has(Lstm::kLengths) && i < batch; ++i) {
    const auto length = in[Lstm::kLengths].element<int64_t>(i);
    if (length < 0 || length > steps) {
      fail(ErrorCode::Value, "sequence ", i, " has length ", length, ", outside 0 to ", steps);
    }
    lengths[static_cast<size_t>(i)] = static_cast<Index>(length);
  }
  return lengths;
}

/// All that a run reads and writes: row-major, with time outermost, and in one dtype.
struct LstmLayer {
  Tensor x;
  Tensor weights;
  Tensor recurrence;
  Tensor bias;
  Tensor peepholes;
  Extents lengths;
  Tensor outputs;
  Tensor hidden;
  Tensor state;
};

template <class T>
void runLstmDirection(const LstmLayer& layer, Index direction, bool reverses,
                      const kernels::LstmCell& cell) {
  const Index steps = layer.x.dim(0);
  const Index batch = layer.x.dim(1);
  const Index size = layer.hidden.dim(2);
  const Index width = 4 * size;
  const auto own = [&](const Tensor& all) {
    return all ? all.data<T>() + direction * all.stride(0) : nullptr;
  };
  const auto project = [&](const T* rows, Index count, const Tensor& weights, T* out) {
    const Index depth = weights.dim(2);
    kernels::multiplyMatrices<T>({rows, count, depth, depth, 1},
                                 {own(weights), depth, width, 1, depth}, {out, width});
  };

  // Only the recurrence has to go step by step.
  const Tensor gates = Tensor::empty(dtypeOf<T>(), {steps, batch, width});
  project(layer.x.data<T>(), steps * batch, layer.weights, gates.data<T>());
  const Tensor recurrence = Tensor::empty(dtypeOf<T>(), {batch, width});
  for (Index step = 0; step < steps; ++step) {
    project(own(layer.hidden), batch, layer.recurrence, recurrence.data<T>());
    for (Index i = 0; i < batch; ++i) {
      const Index length = layer.lengths[static_cast<size_t>(i)];
      if (step >= length) continue;
      const Index time = reverses ? length - 1 - step : step;
      T* hidden = own(layer.hidden) + i * size;
      kernels::advanceLstm<T>(cell, {size, gates.data<T>() + (time * batch + i) * width,
                                     recurrence.data<T>() + i * width, own(layer.bias),
                                     own(layer.peepholes), own(layer.state) + i * size, hidden});
      const Index row = (time * layer.outputs.dim(1) + direction) * batch + i;
      std::copy_n(hidden, size, layer.outputs.data<T>() + row * size);
    }
  }
}

}  // namespace

Types Lstm::infer(Operands in) const {
  const DType dtype = in[kX].dtype;
  requireFloat(in[kX], "X");
  const auto expect = [&](Input input, const Dims& shape, std::string_view role) {
    if (input > kRecurrence && !in.has(input)) return shape;
    requireDType(in[input], input == kLengths ? DType::Int32 : dtype, role);
    return expectLstmShape(in[input], shape, role);
  };
  const auto sizesOf = [&](Input input, std::string_view role) {
    requireRank(in[input], 3, role);
    return in[input].ranked ? in[input].dims : Type::ofRank(dtype, 3).dims;
  };
  const Dims x = sizesOf(kX, "X");
  const Dim& steps = x[batchFirst ? 1 : 0];
  const Dim& batch = x[batchFirst ? 0 : 1];
  const Dim directions = direction == Direction::Bidirectional ? 2 : 1;
  const Dim size = hiddenSize ? Dim(*hiddenSize) : sizesOf(kRecurrence, "R")[2];
  const Dims state = batchFirst ? Dims{batch, directions, size} : Dims{directions, batch, size};
  expect(kWeights, {directions, size * 4, x[2]}, "W");
  expect(kRecurrence, {directions, size * 4, size}, "R");
  expect(kBias, {directions, size * 8}, "B");
  expect(kLengths, {batch}, "sequence_lens");
  expect(kPeepholes, {directions, size * 3}, "P");
  Dims outputs = state;
  outputs.insertAt(batchFirst ? 1 : 0, steps);
  return {{dtype, outputs},
          {dtype, expect(kInitialHidden, state, "initial_h")},
          {dtype, expect(kInitialState, state, "initial_c")}};
}

void Lstm::run(Inputs in, Outputs& out) const {
  const DType dtype = productDType(out.dtype());
  const auto timeFirst = [&](const Tensor& x) { return batchFirst ? x.permuted({1, 0, 2}) : x; };
  const auto working = [&](const Tensor& x) {
    return kernels::contiguous(kernels::converted(x, dtype));
  };
  const auto parameter = [&](Input input) { return in.has(input) ? working(in[input]) : Tensor(); };
  const Tensor x = working(timeFirst(in[kX]));
  const Index directions = in[kRecurrence].dim(0);
  const Index size = in[kRecurrence].dim(2);
  const auto initial = [&](Input input) {
    Tensor state = Tensor::zeros(dtype, {directions, x.dim(1), size});
    if (in.has(input)) kernels::convertInto(state, timeFirst(in[input]));
    return state;
  };
  const LstmLayer layer{x,
                        parameter(kWeights),
                        parameter(kRecurrence),
                        parameter(kBias),
                        parameter(kPeepholes),
                        sequenceLengths(in, x.dim(0), x.dim(1)),
                        Tensor::zeros(dtype, {x.dim(0), directions, x.dim(1), size}),
                        initial(kInitialHidden),
                        initial(kInitialState)};

  const auto runDirection =
      dtype == DType::Float32 ? runLstmDirection<float> : runLstmDirection<double>;
  for (Index i = 0; i < directions && layer.outputs.size() > 0; ++i) {
    runDirection(layer, i, i == 1 || direction == Direction::Reverse,
                 i == 0 ? firstCell : secondCell);
  }

  const auto give = [&](size_t i, const Tensor& result) {
    out.set(i, kernels::contiguous(kernels::converted(result, out.dtype())));
  };
  give(0, batchFirst ? layer.outputs.permuted({2, 0, 1, 3}) : layer.outputs);
  give(1, timeFirst(layer.hidden));
  give(2, timeFirst(layer.state));
}

}  // namespace stridewise
