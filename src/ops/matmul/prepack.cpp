#include "ops/matmul/prepack.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/copy/copy.h"
#include "ops/indexing/indices.h"
#include "ops/layout/shared_layout.h"

namespace stridewise {
namespace {

using kernels::kPackedWidth;
using kernels::PanelOrder;

/// Smaller weights leave holes that the allocator soon fills.
constexpr int64_t kLeastPaddedElements = 4096;

int64_t wholePanels(int64_t columns) {
  return ceilDiv<int64_t>(columns, kPackedWidth) * kPackedWidth;
}

/// The elements of a tensor, from its first on, as a row-major one of another shape.
Tensor laidOutAs(const Tensor& tensor, const Extents& shape) {
  Extents strides(shape.size());
  Index stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) strides[axis] = stride;
  return tensor.view(shape, strides);
}

}  // namespace

Tensor emptyWeights(DType dtype, const Extents& shape) {
  if (std::ranges::count(shape, 0) > 0) return Tensor::empty(dtype, shape);
  const int64_t count = Type::of(dtype, shape).elementCount().value();
  if (shape.size() < 2 || count < kLeastPaddedElements) return Tensor::empty(dtype, shape);
  const kernels::PanelLayout largest{itemSize(dtype) == 1 ? PanelOrder::Quads : PanelOrder::Rows, 0,
                                     true};
  const int64_t rest = count / shape[0];
  int64_t room = count;
  for (const int64_t padded : {wholePanels(shape[0]) * largest.rowsFor(rest),
                               wholePanels(rest) * largest.rowsFor(shape[0])}) {
    if (padded - count <= count / 16 && padded <= kMaxElements) room = std::max(room, padded);
  }
  return laidOutAs(Tensor::empty(dtype, {static_cast<Index>(room)}), shape);
}

const Tensor& allocateOverInput(Inputs in, Outputs& out) {
  const Tensor& input = in[0];
  const bool fits = out.mayOverwrite(in, 0) && input.bytes() == input.storage().data() &&
                    std::cmp_less_equal(Type::of(out.dtype(), out.shape()).elementCount().value(),
                                        input.storage().bytes() / input.itemSize());
  return fits ? out.set(0, laidOutAs(input, out.shape())) : out.allocate();
}

Types PackPanels::infer(Operands in) const {
  if (groups == 0 || in[0].rank() < 2) requireRank(in[0], 2, "the weights");
  if (!in[0].isStatic()) return {Type::ofRank(in[0].dtype, 3)};
  const int64_t columns = in[0].dims[groups == 0 ? 1 : 0].value();
  const int64_t depth = in[0].elementCount().value() / std::max<int64_t>(columns, 1);
  const int64_t parts = std::max<int64_t>(groups, 1);
  return {{in[0].dtype,
           {parts * ceilDiv<int64_t>(columns / parts, kPackedWidth), layout.rowsFor(depth),
            kPackedWidth}}};
}

void PackPanels::run(Inputs in, Outputs& out) const {
  const bool mayBeInPlace = in[0].isContiguous() || (in[0].rank() == 2 && groups <= 1);
  const Tensor& packed = mayBeInPlace ? allocateOverInput(in, out) : out.allocate();
  if (in[0].size() == 0) return;
  // A window is read tap by tap, with the channels innermost.
  Permutation order = groups == 0 ? Permutation{1, 0} : channelsLastOrder(in[0].rank());
  std::rotate(order.begin(), order.begin() + 1, order.end());
  const Tensor source = in[0].permuted(order);
  const size_t last = source.rank() - 1;
  const Index depth = source.size() / source.dim(last);
  const auto parts = static_cast<Index>(std::max<int64_t>(groups, 1));
  const Index columns = source.dim(last) / parts;
  const Index panels = packed.dim(0) / parts;

  // In place, each panel's weights must lie together, and not past where the panel will start.
  const bool isCut = packed.storage() == source.storage() && source.rank() == 2 && parts == 1 &&
                     source.isContiguous();
  if (isCut) kernels::cutIntoPanels(source.bytes(), source.itemSize(), depth, columns);
  if (isCut && layout.order == PanelOrder::Rows) return;
  Extents shape = source.shape();
  shape.back() = kPackedWidth;
  const Tensor rows = laidOutAs(Tensor::zeros(source.dtype(), {depth + 3, kPackedWidth}), shape);
  const size_t rowsBytes = static_cast<size_t>(rows.size()) * rows.itemSize();
  for (Index panel = packed.dim(0); panel-- > 0;) {
    const Index column = panel % panels * kPackedWidth;
    const Index width = std::min(kPackedWidth, columns - column);
    if (isCut) {
      std::memcpy(rows.bytes(), source.bytes() + static_cast<size_t>(panel) * rowsBytes, rowsBytes);
    } else {
      if (width < kPackedWidth) std::memset(rows.bytes(), 0, rowsBytes);
      kernels::copyInto(rows.narrowed(last, 0, width),
                        source.narrowed(last, panel / panels * columns + column, width));
    }
    std::byte* const target =
        advanceBytes(packed.bytes(), panel * packed.stride(0), rows.itemSize());
    if (layout.order == PanelOrder::Rows) {
      std::memcpy(target, rows.bytes(), rowsBytes);
    } else {
      kernels::interleavePanel(layout, rows.data<uint8_t>(), depth,
                               reinterpret_cast<uint8_t*>(target));
    }
  }
}

Types GatherPacked::infer(Operands in) const {
  requireInteger(in[1], "the indices");
  Type result = in[1].withDType(in[0].dtype);
  if (result.ranked) result.dims.append(shape.begin() + 1, shape.end());
  return {result};
}

void GatherPacked::run(Inputs in, Outputs& out) const {
  checkIndices(in[1], 0, shape[0]);
  const Tensor& result = out.allocate();
  if (result.size() == 0) return;
  const Tensor& panels = in[0];
  const Index depth = result.size() / in[1].size();
  for (Index i = 0; i < in[1].size(); ++i) {
    const auto index = in[1].element<Index>(i);
    const Index row = index < 0 ? index + shape[0] : index;
    const Index panel = row / kPackedWidth * panels.stride(0);
    if (layout.order == PanelOrder::Rows) {
      kernels::copyInto(result.view({depth}, {1}, i * depth),
                        panels.view({depth}, {kPackedWidth}, panel + row % kPackedWidth));
    } else {
      kernels::readPanelColumn(layout, panels.data<uint8_t>() + panel, depth, row % kPackedWidth,
                               result.data<uint8_t>() + i * depth);
    }
  }
}

}  // namespace stridewise
