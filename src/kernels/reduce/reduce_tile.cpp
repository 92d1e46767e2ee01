#include "kernels/reduce/reduce_tile.h"

#include "kernels/copy/convert.h"
#include "kernels/copy/copy_bytes.h"
#include "parallel/parallel.h"

namespace stridewise::kernels {
namespace {

constexpr Index kReduceScratchBytes = 24 << 10;

/// Short calls let the engine switch to optimised code during a first, long reduction.
constexpr Index kElementsPerReduceCall = 1 << 17;

Index lanesOf(DType dtype) { return static_cast<Index>(16 / itemSize(dtype)); }

Extents reducedSizes(const Tensor& x, AxisSet axes) {
  Extents sizes = x.shape();
  for (size_t axis = 0; axis < x.rank(); ++axis) {
    if (!axes[axis]) sizes[axis] = 1;
  }
  return sizes;
}

}  // namespace

TileReducer::TileReducer(const Tensor& x, AxisSet axes, bool keepsOrder)
    : x_(x), otherAxes_(reducedSizes(x, axes), {&x}), keepsOrder_(keepsOrder) {
  if (x.size() == 0) return;
  if (!keepsOrder) otherAxes_.orderBy(0);
  otherAxes_.collapse();
  size_t taken = 0;
  const Walk::Axis axis = takeKernelAxis(otherAxes_, 16, &taken);
  reduced_ = {axis.size, axis.stride[0]};
  for (; taken < otherAxes_.rank(); ++taken) positionStep_ *= otherAxes_.axis(taken).size;
}

void TileReducer::reduce(Totals& totals, const Pass& pass, std::byte* origin, Run kept,
                         Index pieces) const {
  const DType dtype = pass.reducer.total;
  const Reducer& join = reducerFor(pass.join, dtype);
  if (pieces == 1 || keepsOrder_ || join.input != dtype || join.total != dtype) {
    return reducePiece(totals, pass, origin, kept, 0, 1);
  }
  const Index width = ceilDiv(kept.size, lanesOf(dtype)) * lanesOf(dtype);
  alignas(16) std::byte partials[kMaxPieces * sizeof totals.valueBytes];
  const int64_t cost = int64_t{kept.size} * reduced_.size * otherAxes_.size() * x_.itemSize();
  parallelFor(pieces, cost / pieces, [&](Index begin, Index end, int) {
    Totals own;
    for (Index piece = begin; piece < end; ++piece) {
      reducePiece(own, pass, origin, kept, piece, pieces);
      copyBytes(advanceBytes(partials, piece * width, itemSize(dtype)), own.valueBytes,
                width * itemSize(dtype));
    }
  });
  join.start(totals, width);
  join.columns(totals, {partials, {pieces, width}, {width, 1}}, {});
  join.finish(totals, width, width);
}

void TileReducer::reducePiece(Totals& totals, const Pass& pass, std::byte* origin, Run kept,
                              Index piece, Index pieces) const {
  // Whole runs stream best, so pieces are cut from the other axes if those are long enough.
  const Index visits = otherAxes_.size();
  const bool cutsRun = visits < pieces;
  const auto cut = [&](Index size, Index at) {
    return at == pieces ? size : static_cast<Index>(int64_t{size} * at / pieces);
  };
  const Index skipped = cutsRun ? cut(reduced_.size, piece) : 0;
  const Run reduced{cutsRun ? cut(reduced_.size, piece + 1) - skipped : reduced_.size,
                    reduced_.stride};
  origin = advanceBytes(origin, skipped * reduced.stride, x_.itemSize());

  const Index lanes = lanesOf(pass.reducer.input);
  // A few columns in closely spaced rows, such as the channels of an image, are read as long rows
  // that each hold `rowsPerFold` of them, and the totals are folded together afterwards.
  const Index rowsPerFold = 4 * lanes;
  const Index period = reduced_.stride;
  const bool folds = !keepsOrder_ && pass.centers == nullptr &&
                     (kept.stride == 1 || kept.size == 1) && period > 1 && period >= kept.size &&
                     period <= std::min<Index>(4 * kept.size, 24) &&
                     reduced.size >= 4 * rowsPerFold;
  const Index count = folds ? (rowsPerFold + lanes) * period : kept.size;
  pass.reducer.start(totals, count);

  Index visit = cutsRun ? 0 : cut(visits, piece);
  const auto add = [&](const Walk::Pointers& at) {
    const auto offset =
        reinterpret_cast<uintptr_t>(at[0]) - reinterpret_cast<uintptr_t>(x_.bytes());
    const Plane plane{advanceBytes(origin, static_cast<Index>(offset), 1), kept, reduced};
    if (folds) {
      addFolded(totals, pass, plane, rowsPerFold);
    } else {
      const Index inner = visit % positionStep_;
      addPlane(totals, pass, plane, (visit - inner) * reduced_.size + inner);
    }
    ++visit;
  };
  if (visits > 0) otherAxes_.forEach(visit, cutsRun ? visits : cut(visits, piece + 1), add);
  if (pass.reducer.finish != nullptr) pass.reducer.finish(totals, count, folds ? period : count);
}

void TileReducer::addFolded(Totals& totals, const Pass& pass, const Plane& plane,
                            Index rowsPerFold) const {
  // The last long row is at least a vector wide, and stops at the plane's last element.
  const Index period = plane.inner.stride;
  const Index width = rowsPerFold * period;
  const Index whole = (plane.inner.size - lanesOf(pass.reducer.input)) / rowsPerFold;
  const Index rest = (plane.inner.size - whole * rowsPerFold - 1) * period + plane.outer.size;
  addPlane(totals, pass, {plane.origin, {width, 1}, {whole, width}}, 0);
  addPlane(totals, pass, {advanceBytes(plane.origin, whole * width, x_.itemSize()), {rest, 1}, {}},
           0);
}

void TileReducer::addPlane(Totals& totals, const Pass& pass, const Plane& plane,
                           Index position) const {
  alignas(64) std::byte scratch[kReduceScratchBytes];
  const DType input = pass.reducer.input;
  const Index lanes = lanesOf(input);
  const Run kept = plane.outer;
  const Run reduced = plane.inner;
  // Many short rows are worth transposing. The end of a row costs most when it takes a search.
  const bool rowsAreShort =
      reduced.size < std::max<Index>(lanes, keepsOrder_ ? 33 : 8) && kept.size >= 64;
  const bool byRows = kept.size < lanes || (!rowsAreShort && isDenser(reduced.stride, kept.stride));
  const Plane source = byRows ? plane : plane.transposed();
  const bool needsCopy = input != x_.dtype() || (source.inner.stride != 1 && source.inner.size > 1);

  // A copy that transposes, or that the loop down columns will read, takes several rows at once.
  const Index capacity = needsCopy || pass.term != Term::Itself ? kReduceScratchBytes / 16 * lanes
                                                                : kElementsPerReduceCall;
  const bool wantsRows = !byRows || isDenser(kept.stride, reduced.stride);
  const Index minRows = wantsRows ? std::min<Index>(source.outer.size, 16) : 1;
  const Index maxColumns = capacity / minRows / 64 * 64;
  for (Index column = 0, columns = 0; column < source.inner.size; column += columns) {
    const Index left = source.inner.size - column;
    // No block is left narrower than a vector.
    columns = left <= maxColumns ? left : maxColumns - (left - maxColumns < lanes ? 32 : 0);
    const Index maxRows = capacity / columns;
    for (Index row = 0, rows = 0; row < source.outer.size; row += rows) {
      const Plane block = source.block(row, maxRows, column, columns, x_.itemSize());
      rows = block.outer.size;
      const Place place{byRows ? row : column, position + (byRows ? column : row) * positionStep_,
                        positionStep_};
      const Centers centers{
          pass.centers != nullptr ? pass.centers + place.output * itemSize(input) : nullptr,
          byRows};
      (byRows ? pass.reducer.rows : pass.reducer.columns)(
          totals, prepare(pass, block, needsCopy, centers, scratch), place);
    }
  }
}

Plane TileReducer::prepare(const Pass& pass, const Plane& block, bool needsCopy, Centers centers,
                           std::byte* scratch) const {
  if (!needsCopy && pass.term == Term::Itself) return block;
  const DType dtype = pass.readsTruth ? DType::Bool : pass.reducer.input;
  const Plane prepared{scratch, {block.outer.size, block.inner.size}, {block.inner.size, 1}};
  if (needsCopy) convertPlane(dtype, scratch, x_.dtype(), block);
  if (pass.term != Term::Itself) {
    computeTerms(pass.term, dtype, prepared, needsCopy ? prepared : block, centers);
  }
  return prepared;
}

}  // namespace stridewise::kernels
