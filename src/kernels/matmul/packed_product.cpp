#include "kernels/matmul/packed_product.h"

#include <algorithm>
#include <cmath>

#include "kernels/matmul/code_rows.h"
#include "kernels/matmul/gemm.h"
#include "kernels/matmul/packed_lanes.h"
#include "kernels/simd/barriers.h"
#include "kernels/simd/products.h"

namespace stridewise::kernels {
namespace {

/// Decoding a panel of codes costs about as much as multiplying this many rows by the codes.
constexpr Index kMostUndecodedRows = 3;
/// Their rounded values stay in the second-level cache while panels stream past them.
constexpr Index kCodeBlockRows = 64;

/// Sets 16 sums for each of `kPanels` panels to one row times that panel.
template <WeightFormat kFormat, int kPanels>
HWY_NOINLINE void multiplyRowByPanels(const float* row, Index depth, const std::byte* first,
                                      const std::byte* second, float* sums) {
  constexpr bool kIsWide = kFormat == WeightFormat::Float32;
  std::array panels{first, second};
  PanelRow<float> products[kPanels];
  for (auto& each : products) each = zeroPanelRow<float>();
  const auto mask = halfFieldMask();
  STRIDEWISE_PLAIN_LOOP
  for (const float* const end = row + depth; row != end; ++row) {
    for (int j = 0; j < kPanels; ++j) {
      keepAsPointer(panels[j]);
      const PanelRow<float> weights =
          kIsWide ? loadPanelRow<float>(panels[j])
                  : widenHalves<kFormat == WeightFormat::BFloat16>(panels[j], mask);
      panels[j] += kPackedWidth * (kIsWide ? 4 : 2);
      for (size_t i = 0; i < 4; ++i)
        products[j][i] = mulAdd(splat(*row), weights[i], products[j][i]);
    }
  }
  for (int j = 0; j < kPanels; ++j) storePanelRow(products[j], sums + j * kPackedWidth);
}

/// Returns false, having done nothing, for a row that is too large for the way of float16.
bool multiplyRowByHalves(const float* row, const PackedWeights& right,
                         const GemmOutput<float>& out) {
  const bool isHalf = right.coding.format == WeightFormat::FiniteFloat16;
  // The row takes the factor that each weight would need.
  const Buffer<float> raised(isHalf ? right.depth : 0);
  if (isHalf) {
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < right.depth; ++i) {
      raised[i] = row[i] * kHalfBias;
      if (std::isinf(raised[i])) return false;
    }
    row = raised.data();
  }
  const auto multiply = isHalf ? multiplyRowByPanels<WeightFormat::FiniteFloat16, 1>
                               : multiplyRowByPanels<WeightFormat::BFloat16, 1>;
  const ProductShape shape{1, right.columns(), right.depth, 4, kPackedWidth};
  forEachProductBlock(shape, [&](const ProductBlock& part, int /*thread*/) {
    for (Index column = part.column; column < part.columnEnd; column += kPackedWidth) {
      std::array<float, kPackedWidth> sums;
      multiply(row, right.depth, right.panelAt(column), nullptr, sums.data());
      storePanelSums(sums.data(), 1, part.columnEnd - column, out.from(0, column));
    }
  });
  return true;
}

void multiplyByCodes(const Matrix<float>& left, const PackedWeights& right,
                     const GemmOutput<float>& out) {
  const CodeRows rows(left, right.coding);
  const ProductShape shape{left.rows, right.columns(), right.depth, kCodeBlockRows, kPackedWidth};
  forEachProductBlock(shape, [&](const ProductBlock& part, int /*thread*/) {
    std::array<float, kCodeBlockRows * kPackedWidth> sums;
    CodeBlocks blocks;
    for (Index column = part.column; column < part.columnEnd; column += kPackedWidth) {
      STRIDEWISE_PLAIN_LOOP
      for (Index i = 0; i < part.rowCount; ++i)
        storePanelRow(zeroPanelRow<float>(), &sums[i * kPackedWidth]);
      for (Index begin = 0; begin < right.depth; begin = blocks.end) {
        right.readBlocks(column, begin, right.depth, blocks);
        rows.addProducts(part.row, part.rowCount, blocks, sums.data());
      }
      storePanelSums(sums.data(), part.rowCount, part.columnEnd - column,
                     out.from(part.row, column));
    }
  });
}

}  // namespace

HWY_NOINLINE void storePanelSums(const float* sums, Index rows, Index width,
                                 const GemmOutput<float>& out) {
  const Index stride = out.rowStride;
  const float* addend = out.addend;
  float* to = out.data;
  const Floats low = splat(out.clamp.low);
  const Floats high = splat(out.clamp.high);
  if (width < kPackedWidth) {
    STRIDEWISE_PLAIN_LOOP
    for (Index i = 0; i < rows * width; ++i) {
      const Index at = i / width * stride + i % width;
      float sum = sums[i / width * kPackedWidth + i % width];
      if (out.bias != nullptr) sum += out.bias[i % width];
      if (addend != nullptr) sum += addend[at];
      to[at] = std::min(std::max(sum, out.clamp.low), out.clamp.high);
    }
    return;
  }
  const PanelRow<float> bias = out.bias ? loadPanelRow<float>(out.bias) : zeroPanelRow<float>();
  STRIDEWISE_PLAIN_LOOP
  for (; rows > 0; --rows, sums += kPackedWidth, to += stride) {
    keepAsPointer(sums);
    keepAsPointer(to);
    PanelRow<float> row = loadPanelRow<float>(sums);
    for (size_t i = 0; i < 4; ++i) row[i] = hn::Add(row[i], bias[i]);
    if (addend != nullptr) {
      keepAsPointer(addend);
      const PanelRow<float> more = loadPanelRow<float>(addend);
      for (size_t i = 0; i < 4; ++i) row[i] = hn::Add(row[i], more[i]);
      addend += stride;
    }
    for (Floats& values : row) values = atMost(atLeast(values, low), high);
    storePanelRow(row, to);
  }
}

void multiplyRowByFloats(const float* row, Index depth, const float* panels, Index columns,
                         const GemmOutput<float>& out) {
  const auto panelAt = [&](Index column) {
    return reinterpret_cast<const std::byte*>(panels + static_cast<size_t>(column) * depth);
  };
  forEachProductBlock(
      {1, columns, depth, 4, kPackedWidth}, [&](const ProductBlock& part, int /*thread*/) {
        // Two panels have enough sums to hide a step's latency, and memory serves two distant
        // streams faster than one.
        const Index span = ceilDiv(part.columnEnd - part.column, 2 * kPackedWidth) * kPackedWidth;
        for (Index column = part.column; column < part.column + span; column += kPackedWidth) {
          const Index other = column + span < part.columnEnd ? column + span : column;
          std::array<float, 2 * kPackedWidth> sums;
          multiplyRowByPanels<WeightFormat::Float32, 2>(row, depth, panelAt(column), panelAt(other),
                                                        sums.data());
          storePanelSums(sums.data(), 1, part.columnEnd - column, out.from(0, column));
          if (other != column)
            storePanelSums(&sums[kPackedWidth], 1, part.columnEnd - other, out.from(0, other));
        }
      });
}

void multiplyPacked(const Matrix<float>& left, const PackedWeights& right,
                    const GemmOutput<float>& out) {
  const WeightFormat format = right.coding.format;
  if (left.rows == 1 && format == WeightFormat::Float32) {
    const auto* panels = reinterpret_cast<const float*>(right.panelAt(0));
    return multiplyRowByFloats(left.data, right.depth, panels, right.columns(), out);
  }
  if (format != WeightFormat::Codes) {
    if (left.rows == 1 && format != WeightFormat::Float16 &&
        multiplyRowByHalves(left.data, right, out)) {
      return;
    }
  } else if (right.table == nullptr && right.coding.bits >= 4 &&
             (left.rows <= kMostUndecodedRows || CodeRows::rounds(right.coding))) {
    multiplyByCodes(left, right, out);
    return;
  }
  multiplyPanels<float>(left, right, out);
}

}  // namespace stridewise::kernels
