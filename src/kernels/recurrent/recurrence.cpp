#include "kernels/recurrent/recurrence.h"

#include "kernels/matmul/gemm.h"
#include "kernels/matmul/packed_product.h"
#include "kernels/quantized/gemm_bytes.h"
#include "kernels/simd/simd.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

/// For rows that are not empty.
HWY_NOINLINE void multiplyQuantized(const Matrix<float>& rows, const GateWeights& weights,
                                    Index direction, const GemmOutput<float>& out) {
  const Index count = rows.rows * rows.columns;
  const Index scaleCount = weights.scales.dim(1);
  const Buffer<float> floats(std::max(count, scaleCount));
  const Buffer<uint8_t> bytes(count);
  copyMatrix(rows, floats.data(), rows.columns);
  const Quantization left = quantizationFor(floats.data(), count);
  quantize(floats.data(), count, left, bytes.data());
  const float* const scales = weights.scales.data<float>() + direction * scaleCount;
  HWY_UNROLL(1)
  for (Index i = 0; i < scaleCount; ++i) floats[i] = scales[i] * left.scale;
  const auto own = [&](const Tensor& all) {
    return all.data<uint8_t>() + direction * all.stride(0);
  };
  multiplyBytes({bytes.data(), rows.rows, rows.columns, false, left.zeroPoint},
                {own(weights.panels),
                 out.rowStride,
                 weights.panels.dtype() == DType::Int8,
                 {own(weights.zeroPoints), weights.zeroPoints.dim(1) > 1 ? 1 : 0}},
                {.floats = out, .scales = {floats.data(), scaleCount > 1 ? 1 : 0}});
}

template <class T>
void runRecurrenceAs(const RecurrentLayer& layer, Index direction, bool reverses,
                     const Cell& cell) {
  const Index steps = layer.x.dim(0);
  const Index batch = layer.x.dim(1);
  const Index depth = layer.x.dim(2);
  const Index size = layer.hidden.dim(2);
  const Index width = cell.blocks() * size;
  const auto own = [&](const Tensor& all) {
    return all ? all.data<T>() + direction * all.stride(0) : nullptr;
  };
  const T* const bias = own(layer.bias);
  // Writes the columns from the panel that holds `begin` up to `end`.
  const auto project = [&](const Matrix<T>& rows, const GateWeights& weights, const T* shift,
                           Index begin, Index end, T* out) __attribute__((noinline)) {
    if constexpr (std::is_same_v<T, float>) {
      if (weights.scales && rows.columns > 0) {
        return multiplyQuantized(rows, weights, direction, {out, width, shift});
      }
    }
    begin &= -kPanelWidth<T>;
    const T* const panels = own(weights.panels) + begin * rows.columns;
    const GemmOutput<T> place{out + begin, width, bias != nullptr ? shift + begin : nullptr};
    if constexpr (std::is_same_v<T, float>) {
      if (rows.rows == 1)
        return multiplyRowByFloats(rows.data, rows.columns, panels, end - begin, place);
    }
    multiplyPanels<T>(rows, PackedPanels<T>(panels, rows.columns, end - begin), place);
  };

  // Only the recurrence has to go step by step. Its product lies after the inputs'.
  const int64_t productRows = (int64_t{steps} + 2) * batch;
  const Buffer<T> products(productRows * width + kCellPadding);
  T* const recurrence = products.data() + steps * batch * width;
  T* const ofResetState = recurrence + batch * width;
  std::fill_n(recurrence, 2 * batch * width + kCellPadding, T{0});
  project({layer.x.data<T>(), steps * batch, depth, depth, 1}, layer.weights, bias, 0, width,
          products.data());
  const T* const recurrenceBias = bias != nullptr ? bias + width : nullptr;
  const Index stateStride = layer.hidden.stride(1);
  const bool resetsState = cell.kind == Cell::Kind::Gru && !cell.resetsProduct;

  STRIDEWISE_PLAIN_LOOP
  for (Index step = 0; step < steps; ++step) {
    project({own(layer.hidden), batch, size, stateStride, 1}, layer.recurrence, recurrenceBias, 0,
            resetsState ? 2 * size : width, recurrence);
    // Such a GRU needs its reset gates before it can multiply for its candidates.
    STRIDEWISE_PLAIN_LOOP
    for (int passesLeft = resetsState ? 1 : 0; passesLeft >= 0; --passesLeft) {
      STRIDEWISE_PLAIN_LOOP
      for (Index i = 0; i < batch; ++i) {
        const Index length = layer.lengths[static_cast<size_t>(i)];
        if (step >= length) continue;
        const Index time = reverses ? length - 1 - step : step;
        const CellStep<T> values{size,
                                 products.data() + (time * batch + i) * width,
                                 recurrence + i * width,
                                 own(layer.peepholes),
                                 own(layer.state) + i * stateStride,
                                 own(layer.hidden) + i * stateStride};
        if (passesLeft > 0) {
          resetHidden(cell, values);
          continue;
        }
        advanceCell(cell, values);
        const Extents& strides = layer.outputs.strides();
        copyValues(
            layer.outputs.data<T>() + time * strides[0] + direction * strides[1] + i * strides[2],
            values.hidden, size);
      }
      if (passesLeft == 0) break;
      project({own(layer.state), batch, size, stateStride, 1}, layer.recurrence, recurrenceBias,
              2 * size, width, ofResetState);
      copyMatrix<T>({ofResetState + 2 * size, batch, size, width, 1}, recurrence + 2 * size, width);
    }
  }
}

}  // namespace

void runRecurrence(const RecurrentLayer& layer, Index direction, bool reverses, const Cell& cell) {
  (layer.x.dtype() == DType::Float32 ? runRecurrenceAs<float>
                                     : runRecurrenceAs<double>)(layer, direction, reverses, cell);
}

}  // namespace stridewise::kernels
