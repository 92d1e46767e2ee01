#include "kernels/elementwise/select.h"

#include "kernels/copy/staging.h"
#include "kernels/elementwise/row_loops.h"
#include "kernels/simd/barriers.h"
#include "parallel/walk_parts.h"

namespace stridewise::kernels {
namespace {

/// Blends 16 elements. `isFalse` has a lane of `Lane` for each of the next `16 / sizeof(Lane)`, and
/// doubles in width until it fits them.
template <class T, class Lane>
HWY_INLINE void blendGroup(T* to, Vec<Lane> isFalse, const T* x, const T* y) {
  if constexpr (sizeof(Lane) == sizeof(T)) {
    const Tag<T> d;
    hn::StoreU(hn::IfVecThenElse(isFalse, hn::LoadU(d, y), hn::LoadU(d, x)), d, to);
  } else {
    using Wide = hwy::MakeWide<Lane>;
    constexpr Index kHalf = kLanes<Wide>;
    const Tag<Lane> d;
    const Tag<Wide> wide;
    blendGroup<T, Wide>(to, hn::BitCast(wide, hn::InterleaveLower(d, isFalse, isFalse)), x, y);
    blendGroup<T, Wide>(to + kHalf, hn::BitCast(wide, hn::InterleaveUpper(d, isFalse, isFalse)),
                        x + kHalf, y + kHalf);
  }
}

template <class T>
void blendRun(std::byte* target, const std::byte* condition, const std::byte* whenTrue,
              const std::byte* whenFalse, Index count) {
  const Tag<uint8_t> d;
  auto* to = reinterpret_cast<T*>(target);
  const auto* flags = reinterpret_cast<const uint8_t*>(condition);
  const auto* x = reinterpret_cast<const T*>(whenTrue);
  const auto* y = reinterpret_cast<const T*>(whenFalse);
  for (; count >= 16; count -= 16, to += 16, flags += 16, x += 16, y += 16) {
    keepAsPointer(to);
    keepAsPointer(x);
    keepAsPointer(y);
    blendGroup<T, uint8_t>(to, hn::VecFromMask(d, hn::Eq(hn::LoadU(d, flags), hn::Zero(d))), x, y);
  }
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; ++i) {
    const T keep = static_cast<T>(T{0} - (flags[i] != 0 ? 1 : 0));
    to[i] = static_cast<T>(y[i] ^ ((x[i] ^ y[i]) & keep));
  }
}

}  // namespace

void select(const Tensor& target, const Tensor& condition, const Tensor& x, const Tensor& y) {
  const size_t width = target.itemSize();
  const auto blend = visitWidth(width, []<class T>() { return &blendRun<T>; });
  Walk walk(target.shape(), {&target, &condition, &x, &y});
  walk.orderBy(0);
  walk.collapse();
  forEachPart(walk, 3 * static_cast<int64_t>(width) + 1, [&](Walk& part) {
    Stage flags(condition, DType::Bool, 1);
    Stage whenTrue(x, target.dtype(), 2);
    Stage whenFalse(y, target.dtype(), 3);
    forEachBlock(part, WalkBlock::kMaxSize, [&](const WalkBlock& block) {
      blend(block.at(0, width), flags.read(block), whenTrue.read(block), whenFalse.read(block),
            block.size());
    });
  });
}

}  // namespace stridewise::kernels
