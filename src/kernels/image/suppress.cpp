#include "kernels/image/suppress.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/simd/vector_math.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {
namespace {

struct Box {
  std::array<float, 2> low;
  std::array<float, 2> high;
  float area;
  int32_t label;
};

/// Four boxes, field by field. An unused lane has no area, and so overlaps nothing.
struct FourBoxes {
  float low[2][4];
  float high[2][4];
  float area[4];
  int32_t label[4];

  void set(Index lane, const Box& box) {
    for (size_t axis = 0; axis < 2; ++axis) {
      low[axis][lane] = box.low[axis];
      high[axis][lane] = box.high[axis];
    }
    area[lane] = box.area;
    label[lane] = box.label;
  }
};

Box boxAt(const float* numbers, bool centred, int32_t label) {
  Box box{};
  for (size_t axis = 0; axis < 2; ++axis) {
    const float a = numbers[axis];
    const float b = numbers[axis + 2];
    box.low[axis] = centred ? a - b / 2 : std::min(a, b);
    box.high[axis] = centred ? a + b / 2 : std::max(b, a);
  }
  box.area = (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]);
  box.label = label;
  return box;
}

[[gnu::noinline]] bool overlapsAny(const Box& box, const FourBoxes* groups, Index count,
                                   float limit) {
  const Tag<float> d;
  const Tag<int32_t> di;
  for (const FourBoxes* kept = groups; kept != groups + count; ++kept) {
    const auto shared = [&](size_t axis) {
      const Floats high = atMost(splat(box.high[axis]), hn::LoadU(d, kept->high[axis]));
      const Floats low = atLeast(splat(box.low[axis]), hn::LoadU(d, kept->low[axis]));
      return atLeast(hn::Sub(high, low), hn::Zero(d));
    };
    const Floats both = hn::Mul(shared(0), shared(1));
    const Floats either = hn::Sub(hn::Add(splat(box.area), hn::LoadU(d, kept->area)), both);
    const auto isRival =
        hn::RebindMask(d, hn::Eq(hn::LoadU(di, kept->label), hn::Set(di, box.label)));
    if (!hn::AllFalse(d, hn::And(isRival, hn::Gt(hn::Div(both, either), splat(limit)))))
      return true;
  }
  return false;
}

/// Larger for a higher score, and among equal scores for a lower position.
uint64_t rankOfBox(float score, Index position) {
  const auto bits = std::bit_cast<uint32_t>(score + 0.0F);
  const uint32_t ordered = (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
  return uint64_t{ordered} << 32 | ~static_cast<uint32_t>(position);
}

[[gnu::noinline]] Index rankCandidates(uint64_t* ranks, const float* scores, Index count,
                                       const Suppression& rules) {
  const bool takesAll = !rules.hasScoreLimit;
  const float limit = rules.scoreLimit;
  Index found = 0;
  for (Index i = 0; i < count; ++i) {
    if (takesAll ? !std::isnan(scores[i]) : scores[i] > limit)
      ranks[found++] = rankOfBox(scores[i], i);
  }
  return found;
}

}  // namespace

void suppressOverlaps(std::vector<int32_t>& kept, const float* boxes, const float* scores,
                      const int32_t* classes, Index count, const Suppression& rules) {
  const Buffer<uint64_t> ranks(count);
  Index left = rankCandidates(ranks.data(), scores, count, rules);
  const auto most = static_cast<Index>(std::clamp<int64_t>(rules.mostKept, 0, left));
  const Buffer<FourBoxes> groups(ceilDiv<Index>(most, 4));
  // A heap spares sorting the candidates that are never reached.
  std::make_heap(ranks.data(), ranks.data() + left);
  for (Index keptCount = 0; keptCount < most && left > 0; --left) {
    const auto position = static_cast<int32_t>(~ranks[0]);
    std::pop_heap(ranks.data(), ranks.data() + left);
    const Box box =
        boxAt(boxes + 4 * position, rules.centred, classes != nullptr ? classes[position] : 0);
    if (overlapsAny(box, groups.data(), ceilDiv<Index>(keptCount, 4), rules.overlapLimit)) continue;
    if (keptCount % 4 == 0) groups[keptCount / 4] = {};
    groups[keptCount / 4].set(keptCount % 4, box);
    ++keptCount;
    kept.push_back(position);
  }
}

}  // namespace stridewise::kernels
