#include "kernels/quantized/gemm_bytes.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/matmul/packed_lanes.h"
#include "kernels/matmul/packed_product.h"
#include "kernels/matmul/product_blocks.h"
#include "kernels/quantized/byte_tile.h"
#include "kernels/simd/barriers.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

constexpr Index kByteBlockRows = 64;
/// This much of the left operand stays in the second-level cache while panels stream past it.
constexpr Index kPreparedBlockBytes = Index{192} * 1024;

/// Writes the values under the window at one position, tap by tap.
HWY_NOINLINE void gatherByteWindow(const ByteRows& left, Index position, uint8_t* out) {
  const Window& window = *left.window;
  const auto& [depth, height, width] = window.axes;
  const Index channels = left.depth / window.taps();
  const auto start = [&](const WindowAxis& axis) {
    const Index first = position % axis.output * axis.stride - axis.padBegin;
    position /= axis.output;
    return first;
  };
  const Index x = start(width);
  const Index y = start(height);
  const Index z = start(depth);
  const bool linesAreContiguous = channels == window.channels && width.dilation == 1 && x >= 0 &&
                                  x + width.kernel <= width.input;
  const Index tapsAtOnce = linesAreContiguous ? width.kernel : 1;
  const Index length = tapsAtOnce * channels;
  const auto isInside = [](Index at, const WindowAxis& axis) { return at >= 0 && at < axis.input; };
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < depth.kernel; ++i) {
    STRIDEWISE_PLAIN_LOOP
    for (Index j = 0; j < height.kernel; ++j) {
      const Index plane = z + i * depth.dilation;
      const Index line = y + j * height.dilation;
      STRIDEWISE_PLAIN_LOOP
      for (Index k = 0; k < width.kernel; k += tapsAtOnce, out += length) {
        const Index column = x + k * width.dilation;
        if (isInside(plane, depth) && isInside(line, height) && isInside(column, width)) {
          const Index pixel =
              ((position * depth.input + plane) * height.input + line) * width.input + column;
          copyValues(out, left.data + pixel * window.channels, length);
        } else {
          std::memset(out, left.zeroPoint, static_cast<size_t>(length));
        }
      }
    }
  }
}

/// With the rows' sums, these turn a tile's sums of stored bytes into the true ones.
struct ByteCorrections {
  std::array<int32_t, kPackedWidth> perRowSum;
  std::array<int32_t, kPackedWidth> constants;
  std::array<float, kPackedWidth> scales;
};

/// Corrects [rows, 16] sums in place, and leaves them scaled floats if `scales` says so.
HWY_NOINLINE void correctByteSums(const ByteCorrections& corrections, const int32_t* rowSums,
                                  Index rows, bool scales, int32_t* sums) {
  const PanelRow<int32_t> perRowSum = loadPanelRow<int32_t>(corrections.perRowSum.data());
  const PanelRow<int32_t> constants = loadPanelRow<int32_t>(corrections.constants.data());
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < rows; ++i, sums += kPackedWidth) {
    keepAsPointer(sums);
    PanelRow<int32_t> row = loadPanelRow<int32_t>(sums);
    const auto rowSum = hn::Set(Tag<int32_t>(), rowSums[i]);
    for (size_t j = 0; j < 4; ++j) {
      row[j] = hn::NegMulAdd(rowSum, perRowSum[j], hn::Add(row[j], constants[j]));
    }
    if (scales) {
      const PanelRow<float> factors = loadPanelRow<float>(corrections.scales.data());
      for (size_t j = 0; j < 4; ++j) {
        row[j] =
            hn::BitCast(Tag<int32_t>(), hn::Mul(hn::ConvertTo(Tag<float>(), row[j]), factors[j]));
      }
    }
    storePanelRow(row, sums);
  }
}

class ByteProduct {
 public:
  ByteProduct(const ByteRows& left, const BytePanels& right, const ByteProductOutput& out)
      : left_(left),
        right_(right),
        out_(out),
        flip_(left.isSigned != (dot_ == ByteDot::SignedQuads) ? kByteSignBit : 0),
        rowBytes_(preparedRowBytes(dot_, left.depth)),
        blockRows_(std::clamp<Index>(kPreparedBlockBytes / rowBytes_ / 4 * 4, 4, kByteBlockRows)),
        scratch_(int64_t{std::min(blockRows_, left.count) + 1} * rowBytes_) {}

  void run() const {
    forEachProductBlock({left_.count, right_.columns, left_.depth, blockRows_, kPackedWidth},
                        [&](const ProductBlock& part, int thread) { multiply(part, thread); });
  }

 private:
  void multiply(const ProductBlock& part, int thread) const {
    uint8_t* const gathered = scratch_[thread];
    uint8_t* const prepared = gathered + rowBytes_;
    std::array<int32_t, kByteBlockRows> rowSums;
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < part.rowCount; ++i) {
      if (left_.window != nullptr) gatherByteWindow(left_, part.row + i, gathered);
      const uint8_t* row = left_.window ? gathered : left_.data + (part.row + i) * left_.depth;
      rowSums[i] = prepareByteRow(dot_, row, left_.depth, flip_, prepared + i * rowBytes_);
    }
    alignas(64) std::array<int32_t, kByteBlockRows * kPackedWidth> sums;
    // One row only waits for memory, which serves two distant streams faster than one.
    const Index streams = part.rowCount == 1 ? 2 : 1;
    const Index span = ceilDiv(part.columnEnd - part.column, streams * kPackedWidth) * kPackedWidth;
    for (Index column = part.column; column < part.column + span; column += kPackedWidth) {
      if (const Index other = column + span; other < part.columnEnd) {
        multiplyByteRowByPanels(dot_, prepared, left_.depth, panelAt(column), panelAt(other),
                                sums.data());
        finish(&sums[kPackedWidth], rowSums.data(), part, other);
      } else {
        multiplyBytePanel(dot_, prepared, part.rowCount, left_.depth, panelAt(column), sums.data());
      }
      finish(sums.data(), rowSums.data(), part, column);
    }
  }

  /// A panel ends with the sums of its columns.
  const uint8_t* panelAt(Index column) const {
    const auto bytes = static_cast<size_t>(ceilDiv<Index>(left_.depth, 4) + 1) * kQuadBytes;
    return right_.panels + static_cast<size_t>(column / kPackedWidth) * bytes;
  }

  HWY_NOINLINE void finish(int32_t* sums, const int32_t* rowSums, const ProductBlock& part,
                           Index column) const {
    const Index width = std::min(kPackedWidth, part.columnEnd - column);
    const auto* columnSums =
        reinterpret_cast<const int32_t*>(panelAt(column + kPackedWidth) - kQuadBytes);
    correctByteSums(correctionsAt(out_.firstColumn + column, width, columnSums), rowSums,
                    part.rowCount, out_.scales.values != nullptr, sums);
    store(sums, part, out_.firstColumn + column, width);
  }

  // Σ(a - za)(w - zw) = Σaw - zw Σa - za (Σw - depth × zw), in terms of the bytes as stored.
  HWY_NOINLINE ByteCorrections correctionsAt(Index column, Index width,
                                             const int32_t* columnSums) const {
    const Tag<int32_t> tag;
    const uint8_t leftByte = left_.zeroPoint ^ flip_;
    const int leftZero = dot_ == ByteDot::SignedQuads ? static_cast<int8_t>(leftByte) : leftByte;
    std::array<uint8_t, kPackedWidth> zeroPoints;
    std::array<int32_t, kPackedWidth> offsets;
    ByteCorrections corrections;
    spread(right_.zeroPoints, column, width, zeroPoints.data());
    spread(out_.offsets, column, width, offsets.data());
    spread(out_.scales, column, width, corrections.scales.data());
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < kPackedWidth; i += 4) {
      const auto bytes = hn::PromoteTo(tag, hn::LoadU(hn::Full32<uint8_t>(), &zeroPoints[i]));
      const auto zero = hn::Sub(hn::Xor(bytes, hn::Set(tag, right_.isSigned ? kByteSignBit : 0)),
                                hn::Set(tag, 128));
      const auto centred = hn::NegMulAdd(zero, hn::Set(tag, static_cast<int32_t>(left_.depth)),
                                         hn::LoadU(tag, columnSums + i));
      const int raised = dot_ == ByteDot::Pairs && i % 8 == 0 ? 128 : 0;
      hn::StoreU(hn::Add(zero, hn::Set(tag, raised)), tag, &corrections.perRowSum[i]);
      hn::StoreU(hn::NegMulAdd(centred, hn::Set(tag, leftZero), hn::LoadU(tag, &offsets[i])), tag,
                 &corrections.constants[i]);
    }
    return corrections;
  }

  /// Fills 16 values with those of `width` columns.
  template <class T>
  static void spread(const PerColumn<T>& values, Index column, Index width, T* out) {
    std::fill_n(out, kPackedWidth, values.at(0));
    if (values.step != 0) copyValues(out, values.values + column, width);
  }

  void store(int32_t* sums, const ProductBlock& part, Index column, Index width) const {
    const Index rows = part.rowCount;
    const Index stride = out_.floats.rowStride;
    auto* const floats = reinterpret_cast<float*>(sums);
    if (out_.quantization == nullptr) {
      const GemmOutput<float> place = out_.floats.from(part.row, column);
      if (out_.scales.values != nullptr) return storePanelSums(floats, rows, width, place);
      return copyMatrix<float>({floats, rows, width, kPackedWidth, 1}, place.data, stride);
    }
    const float* bias = out_.floats.bias ? out_.floats.bias + column : nullptr;
    storePanelSums(floats, rows, width, {floats, kPackedWidth, bias, nullptr, out_.floats.clamp});
    auto* const bytes = reinterpret_cast<uint8_t*>(sums);
    quantizeRun(floats, rows * kPackedWidth, *out_.quantization, bytes);
    copyMatrix<uint8_t>({bytes, rows, width, kPackedWidth, 1},
                        reinterpret_cast<uint8_t*>(out_.floats.data) + part.row * stride + column,
                        stride);
  }

  const ByteRows& left_;
  const BytePanels& right_;
  const ByteProductOutput& out_;
  ByteDot dot_ = byteDot;
  uint8_t flip_;
  Index rowBytes_;
  Index blockRows_;
  ThreadScratch<uint8_t> scratch_;
};

}  // namespace

PanelLayout bytePanelLayout(bool isSigned) {
  return {byteDot == ByteDot::Pairs ? PanelOrder::Pairs : PanelOrder::Quads,
          isSigned ? uint8_t{0} : kByteSignBit, true};
}

void multiplyBytes(const ByteRows& left, const BytePanels& right, const ByteProductOutput& out) {
  ByteProduct(left, right, out).run();
}

}  // namespace stridewise::kernels
