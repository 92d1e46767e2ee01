#include "kernels/indexing/scatter.h"

#include "kernels/copy/plane_copier.h"
#include "kernels/elementwise/row_loops.h"
#include "kernels/indexing/offset_reader.h"

namespace stridewise::kernels {
namespace {

/// Integers wrap, max and min propagate NaN, and on bools they are all `or` or `and`.
template <ScatterMode kMode, class T>
T combineUpdate(T old, T update) {
  if constexpr (kMode == ScatterMode::Replace) {
    return update;
  } else if constexpr (std::is_same_v<T, Float16>) {
    return convertElement<T>(combineUpdate<kMode>(old.toFloat(), update.toFloat()));
  } else if constexpr (std::is_same_v<T, Bool8>) {
    return convertElement<T>(
        combineUpdate<kMode>(convertElement<uint8_t>(old), convertElement<uint8_t>(update)));
  } else if constexpr (kMode == ScatterMode::Add) {
    return static_cast<T>(old + update);
  } else if constexpr (kMode == ScatterMode::Multiply) {
    return static_cast<T>(1U * old * update);
  } else {
    const bool isNan = update != update;  // NOLINT(misc-redundant-expression)
    return isNan || (kMode == ScatterMode::Max ? update > old : update < old) ? update : old;
  }
}

template <ScatterMode kMode, class T>
void scatterRunOf(std::byte* base, const int32_t* offsets, const std::byte* updates, Index count) {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; ++i) {
    T& element = reinterpret_cast<T*>(base)[offsets[i]];
    element = combineUpdate<kMode>(element, reinterpret_cast<const T*>(updates)[i]);
  }
}

using ScatterRun = decltype(&scatterRunOf<ScatterMode::Replace, uint8_t>);

template <ScatterMode kMode>
ScatterRun combiningRun(DType dtype) {
  return visitDType(dtype, []<class T>() -> ScatterRun {
    constexpr bool kWraps = kMode == ScatterMode::Add || kMode == ScatterMode::Multiply;
    if constexpr (kWraps && std::is_integral_v<T>) {
      return &scatterRunOf<kMode, std::make_unsigned_t<T>>;
    } else {
      return &scatterRunOf<kMode, T>;
    }
  });
}

ScatterRun scatterRunFor(DType dtype, ScatterMode mode) {
  switch (mode) {
    case ScatterMode::Add:
      return combiningRun<ScatterMode::Add>(dtype);
    case ScatterMode::Multiply:
      return combiningRun<ScatterMode::Multiply>(dtype);
    case ScatterMode::Max:
      return combiningRun<ScatterMode::Max>(dtype);
    case ScatterMode::Min:
      return combiningRun<ScatterMode::Min>(dtype);
    case ScatterMode::Replace:
      break;
  }
  return visitWidth(itemSize(dtype),
                    []<class T>() -> ScatterRun { return &scatterRunOf<ScatterMode::Replace, T>; });
}

/// Each index of the walk replaces a `row`.
void scatterRows(Walk& walk, const Walk::Axis& row, OffsetReader& reader, size_t width) {
  const PlaneCopier copyRow(
      width, {}, {row.size, row.stride[OffsetReader::kBase], row.stride[OffsetReader::kOther]});
  std::array<int32_t, OffsetReader::kMaxCount> sources;
  forEachBlock(walk, OffsetReader::kMaxCount, [&](const WalkBlock& block) {
    const int32_t* const offsets = reader.read(block);
    std::byte* const base = block.at(OffsetReader::kBase, width);
    const std::byte* const updates = block.at(OffsetReader::kOther, width);
    block.traceOffsets(OffsetReader::kOther, 0, sources.data());
    for (Index i = 0; i < block.size(); ++i) {
      copyRow(advanceBytes(base, offsets[i], width), advanceBytes(updates, sources[i], width));
    }
  });
}

}  // namespace

void scatter(const Lookup& target, const Tensor& updates, ScatterMode mode) {
  if (updates.size() == 0) return;
  const size_t width = target.base.itemSize();
  OffsetReader reader(target.indices, target.axis);
  Walk walk(updates.shape(), {&target.indices, &target.base, &updates});
  walk.collapse();
  constexpr Index kLongRow = 16;
  const Walk::Axis inner = walk.rank() > 0 ? walk.axis(walk.rank() - 1) : Walk::Axis{};
  const DType dtype = target.base.dtype();
  if (mode == ScatterMode::Replace && updates.dtype() == dtype &&
      inner.stride[OffsetReader::kIndices] == 0 && inner.size >= kLongRow) {
    return scatterRows(walk, walk.takeInner(), reader, width);
  }
  const ScatterRun scatterRun = scatterRunFor(dtype, mode);
  Stage values(updates, dtype, OffsetReader::kOther);
  forEachBlock(walk, OffsetReader::kMaxCount, [&](const WalkBlock& block) {
    scatterRun(block.at(OffsetReader::kBase, width), reader.read(block), values.read(block),
               block.size());
  });
}

}  // namespace stridewise::kernels
