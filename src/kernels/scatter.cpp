#include "kernels/scatter.h"

#include <algorithm>

#include "kernels/plane_copier.h"
#include "kernels/simd.h"
#include "tensor/walk.h"

namespace stridewise::kernels {
namespace {

enum ScatterOperand : uint8_t { kUpdates, kScatterBase, kScatterIndices };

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
void scatterRunOf(std::byte* base, const int32_t* offsets, const std::byte* updates, Index stride,
                  Index count) {
  const auto* from = reinterpret_cast<const T*>(updates);
  HWY_UNROLL(1)
  for (Index i = 0; i < count; ++i, from += stride) {
    T& element = reinterpret_cast<T*>(base)[offsets[i]];
    element = combineUpdate<kMode>(element, *from);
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

}  // namespace

void scatter(const Lookup& target, const Tensor& updates, ScatterMode mode) {
  if (updates.size() == 0) return;
  Walk walk(updates.shape(), {&updates, &target.base, &target.indices});
  walk.collapse();
  Walk::Axis run = walk.takeInner();
  const size_t width = updates.itemSize();
  const bool movesRows = mode == ScatterMode::Replace && run.stride[kScatterIndices] == 0;
  const CopyAxis row{run.size, run.stride[kScatterBase], run.stride[kUpdates]};
  const PlaneCopier copyRow(width, {}, row);
  if (movesRows) run = walk.takeInner();

  const ScatterRun scatterRun = scatterRunFor(updates.dtype(), mode);
  const DType indexType = target.indices.dtype();
  OffsetBlock offsets;
  walk.forEach([&](const Walk::Pointers& at) {
    for (Index done = 0, count = 0; done < run.size; done += count) {
      count = std::min(kOffsetBlock, run.size - done);
      const auto address = [&](ScatterOperand operand, size_t itemSize) {
        return advanceBytes(at[operand], done * run.stride[operand], itemSize);
      };
      const IndexRun indices{indexType, address(kScatterIndices, itemSize(indexType)),
                             run.stride[kScatterIndices], count};
      loadOffsets(offsets, indices, target.axis, run.stride[kScatterBase]);
      std::byte* const base = address(kScatterBase, width);
      const std::byte* const from = address(kUpdates, width);
      if (!movesRows) {
        scatterRun(base, offsets.data(), from, run.stride[kUpdates], count);
        continue;
      }
      for (Index i = 0; i < count; ++i) {
        copyRow(advanceBytes(base, offsets[i], width),
                advanceBytes(from, i * run.stride[kUpdates], width));
      }
    }
  });
}

}  // namespace stridewise::kernels
