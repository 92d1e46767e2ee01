#include "kernels/recurrent/recurrence.h"

#include "kernels/matmul/gemm.h"
#include "kernels/quantized/quantize.h"
#include "kernels/simd/simd.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

/// A contiguous copy in `out`, with the values that dynamic quantisation would leave.
HWY_NOINLINE Matrix<float> roundedToBytes(const Matrix<float>& rows, float* out) {
  const Index count = rows.rows * rows.columns;
  if (count == 0) return rows;
  const Buffer<uint8_t> bytes(count);
  copyMatrix(rows, out, rows.columns);
  const Quantization quantization = quantizationFor(out, count);
  quantize(out, count, quantization, bytes.data());
  dequantize(bytes.data(), count, quantization, out);
  return {out, rows.rows, rows.columns, rows.columns, 1};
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
  const Buffer<T> rounded(layer.quantizes ? std::max(layer.x.size(), batch * size) : 0);
  // Writes the columns from the panel that holds `begin` up to `end`.
  const auto project = [&](Matrix<T> rows, const Tensor& weights, const T* shift, Index begin,
                           Index end, T* out) __attribute__((noinline)) {
    if constexpr (std::is_same_v<T, float>) {
      if (layer.quantizes) rows = roundedToBytes(rows, rounded.data());
    }
    begin &= -kPanelWidth<T>;
    multiplyPanels<T>(
        rows, PackedPanels<T>(own(weights) + begin * rows.columns, rows.columns, end - begin),
        {out + begin, width, bias != nullptr ? shift + begin : nullptr});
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
