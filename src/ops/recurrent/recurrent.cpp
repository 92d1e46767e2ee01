#include "ops/recurrent/recurrent.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/quantized/gemm_bytes.h"
#include "kernels/recurrent/recurrence.h"
#include "ops/core/eager.h"
#include "ops/layout/reshape.h"
#include "ops/layout/views.h"
#include "ops/matmul/matrix_operands.h"
#include "ops/matmul/prepack.h"

namespace stridewise {
namespace {

/// The sizes of an input that must have the shape `expected`, merged with it.
Dims expectLayerShape(const Type& input, const Dims& expected, std::string_view role) {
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
  for (Index i = 0; in.has(Recurrent::kLengths) && i < batch; ++i) {
    const auto length = in[Recurrent::kLengths].element<int64_t>(i);
    if (length < 0 || length > steps) {
      fail(ErrorCode::Value, "sequence ", i, " has length ", length, ", outside 0 to ", steps);
    }
    lengths[static_cast<size_t>(i)] = static_cast<Index>(length);
  }
  return lengths;
}

bool isByteDType(DType dtype) { return dtype == DType::Int8 || dtype == DType::UInt8; }

Type packedGatesType(DType given, const Dims& shape) {
  if (isByteDType(given)) {
    const Dim rows = shape[2].isKnown() ? kernels::bytePanelLayout(true).rowsFor(shape[2].value())
                                        : Dim::unknown();
    return {given,
            {shape[0], ceilDiv(shape[1], kernels::kPackedWidth), rows, kernels::kPackedWidth}};
  }
  const DType dtype = productDType(given);
  const Index width =
      dtype == DType::Float64 ? kernels::kPanelWidth<double> : kernels::kPanelWidth<float>;
  return {dtype, {shape[0], ceilDiv(shape[1], width), shape[2], width}};
}

Tensor packedGates(const Tensor& weights) {
  const Type type = packedGatesType(weights.dtype(), weights.type().dims);
  Tensor packed = Tensor::zeros(type.dtype, type.extents());
  if (isByteDType(type.dtype)) {
    const PackPanels packer{kernels::bytePanelLayout(type.dtype == DType::Int8), 1};
    for (Index i = 0; i < weights.dim(0) && weights.size() > 0; ++i) {
      kernels::copyInto(packed.narrowed(0, i, 1),
                        evaluate(packer, {withoutAxes(weights.narrowed(0, i, 1), 0, 1)}));
    }
    return packed;
  }
  const Index columns = weights.dim(1);
  const Index width = packed.dim(3);
  for (Index column = 0; column < columns; column += width) {
    const Index count = std::min(width, columns - column);
    kernels::convertInto(packed.view({packed.dim(0), count, packed.dim(2)},
                                     {packed.stride(0), 1, width}, column * packed.dim(2)),
                         weights.narrowed(1, column, count));
  }
  return packed;
}

/// `given`, or else zeros, with spare elements after each row.
Tensor withCellPadding(const Tensor& given, DType dtype, Extents shape) {
  const Index length = shape.back();
  shape.back() += kernels::kCellPadding;
  Tensor rows = Tensor::zeros(dtype, shape).narrowed(shape.size() - 1, 0, length);
  if (given) kernels::convertInto(rows, given);
  return rows;
}

}  // namespace

std::string_view Recurrent::name() const {
  return std::array{"RNN", "GRU", "LSTM"}[static_cast<size_t>(firstCell.kind)];
}

Types Recurrent::infer(Operands in) const {
  const DType dtype = in[kX].dtype;
  requireFloat(in[kX], "X");
  const auto expect = [&](Input input, const Dims& shape, std::string_view role) {
    if (input > kRecurrence && !in.has(input)) return shape;
    Type expected{input == kLengths ? DType::Int32 : dtype, shape};
    if (isPacked && input <= kRecurrence) {
      expected = packedGatesType(in.size() > kWeightScale ? in[input].dtype : dtype, shape);
    }
    requireDType(in[input], expected.dtype, role);
    return expectLayerShape(in[input], expected.dims, role);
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
  const Dim width = size * firstCell.blocks();
  const Dims state = batchFirst ? Dims{batch, directions, size} : Dims{directions, batch, size};
  expect(kWeights, {directions, width, x[2]}, isPacked ? "W, as panels," : "W");
  expect(kRecurrence, {directions, width, size}, isPacked ? "R, as panels," : "R");
  expect(kBias, {directions, width * 2}, "B");
  expect(kLengths, {batch}, "sequence_lens");
  expect(kPeepholes, {directions, size * 3}, "P");
  for (size_t i = kWeightScale; in.size() > kWeightScale && i <= kRecurrenceZeroPoint; ++i) {
    const DType bytes = in[i < kRecurrenceScale ? kWeights : kRecurrence].dtype;
    if (!isByteDType(bytes))
      fail(ErrorCode::DType, "the weights must be int8 or uint8, not ", bytes);
    const bool isScale = i == kWeightScale || i == kRecurrenceScale;
    requireDType(in[kX], DType::Float32, "X");
    requireDType(in[i], isScale ? DType::Float32 : bytes, isScale ? "a scale" : "a zero point");
    if (!in[i].ranked) continue;
    expectLayerShape(in[i], in[i].rank() == 1 ? Dims{directions} : Dims{directions, width},
                     "a scale or zero point");
  }
  Dims outputs = state;
  outputs.insertAt(batchFirst ? 1 : 0, steps);
  Types types{{dtype, outputs}, {dtype, expect(kInitialHidden, state, "initial_h")}};
  if (firstCell.kind == kernels::Cell::Kind::Lstm) {
    types.push_back({dtype, expect(kInitialState, state, "initial_c")});
  }
  return types;
}

void Recurrent::run(Inputs in, Outputs& out) const {
  const DType dtype = productDType(out.dtype());
  const auto timeFirst = [&](const Tensor& x) { return batchFirst ? x.permuted({1, 0, 2}) : x; };
  const auto working = [&](const Tensor& x, DType to) {
    return kernels::contiguous(kernels::converted(x, to));
  };
  const Index directions = in[kRecurrence].dim(0);
  const auto panels = [&](Input input, size_t scale) {
    const auto byDirection = [&](size_t i) {
      return in.has(i)
                 ? kernels::contiguous(reshaped(in[i], {directions, in[i].size() / directions}))
                 : Tensor();
    };
    return kernels::GateWeights{isPacked ? kernels::contiguous(in[input]) : packedGates(in[input]),
                                byDirection(scale), byDirection(scale + 1)};
  };
  const Tensor x = working(timeFirst(in[kX]), dtype);
  const Index batch = x.dim(1);
  const Index size = out.shape().back();
  const auto initial = [&](Input input) {
    return withCellPadding(in.has(input) ? timeFirst(in[input]) : Tensor(), dtype,
                           {directions, batch, size});
  };
  const Tensor outputs = Tensor::zeros(dtype, out.shape());
  const kernels::RecurrentLayer layer{
      x,
      panels(kWeights, kWeightScale),
      panels(kRecurrence, kRecurrenceScale),
      in.has(kBias) ? working(in[kBias], dtype) : Tensor(),
      in.has(kPeepholes) ? withCellPadding(in[kPeepholes], dtype, in[kPeepholes].shape())
                         : Tensor(),
      initial(kInitialHidden),
      initial(kInitialState),
      batchFirst ? outputs.permuted({1, 2, 0, 3}) : outputs,
      sequenceLengths(in, x.dim(0), batch)};
  for (Index i = 0; i < directions && outputs.size() > 0; ++i) {
    kernels::runRecurrence(layer, i, i == 1 || direction == Direction::Reverse,
                           i == 0 ? firstCell : secondCell);
  }

  out.set(0, kernels::converted(outputs, out.dtype()));
  for (size_t i = 1; i < out.size(); ++i) {
    const Tensor& last = i == 1 ? layer.hidden : layer.state;
    for (Index item = 0; item < batch; ++item) {
      if (layer.lengths[static_cast<size_t>(item)] > 0) continue;
      kernels::copyInto(last.narrowed(1, item, 1), Tensor::zeros(dtype, {}));
    }
    kernels::convertInto(out.allocate(i), timeFirst(last));
  }
}

Types PackGates::infer(Operands in) const {
  if (!isByteDType(in[0].dtype)) requireFloat(in[0], "the weights");
  const Dims shape =
      expectLayerShape(in[0], {Dim::unknown(), columns, Dim::unknown()}, "the weights");
  return {packedGatesType(in[0].dtype, shape)};
}

void PackGates::run(Inputs in, Outputs& out) { out.set(0, packedGates(in[0])); }

}  // namespace stridewise
