#pragma once

#include <algorithm>
#include <array>

#include "kernels/reduce/reduce_rules.h"
#include "kernels/simd/barriers.h"

// The vector loops of a `Reducer`, for any rule. They are unrolled by hand where it pays; the
// compiler would double their size for nothing.
namespace stridewise::kernels {

/// Rows that a loop down the columns reads side by side. More would outrun the prefetcher.
inline constexpr Index kRowsPerPass = 8;

/// Most operations on 64-bit integers take several instructions, so their loops stay plain.
template <class T>
inline constexpr bool kIsWorthUnrolling = std::is_floating_point_v<T> || sizeof(T) < 8;

template <class Rule>
inline constexpr bool kIsExtreme = requires { Rule::pick; };

template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Partial liftAt(const T* at) {
  return Rule::lift(hn::LoadU(Tag<T>(), at));
}

/// The same with the identity in the `skipped` lanes, for a tail that overlaps what is done.
template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Partial liftAt(const T* at, hn::Mask<Tag<T>> skipped) {
  const Tag<T> d;
  // An extreme may see an element twice.
  if constexpr (kIsExtreme<Rule>) return liftAt<Rule>(at);
  if constexpr (Rule::kIdentity == 0)
    return Rule::lift(hn::IfThenZeroElse(skipped, hn::LoadU(d, at)));
  return Rule::lift(hn::IfThenElse(skipped, hn::Set(d, Rule::kIdentity), hn::LoadU(d, at)));
}

template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Partial liftPairAt(const T* a, const T* b) {
  if constexpr (requires { Rule::liftPair; }) {
    return Rule::liftPair(hn::LoadU(Tag<T>(), a), hn::LoadU(Tag<T>(), b));
  } else {
    return Rule::merge(liftAt<Rule>(a), liftAt<Rule>(b));
  }
}

/// The lanes of a row's last vector that whole vectors from its start have covered. It is loaded,
/// since V8 would compute `FirstN` anew in each turn of a loop.
template <class T>
HWY_INLINE hn::Mask<Tag<T>> overlapOf(Index length) {
  static constexpr std::array<uint64_t, 4> kOnesThenZeros{~0ULL, ~0ULL, 0, 0};
  const Index fresh = ((length - 1) & (kLanes<T> - 1)) + 1;
  const auto* const bytes = reinterpret_cast<const uint8_t*>(kOnesThenZeros.data());
  return hn::MaskFromVec(
      hn::BitCast(Tag<T>(), hn::LoadU(Tag<uint8_t>(), bytes + fresh * sizeof(T))));
}

/// Reduces as many vectors as one `Partial` is good for. The vector that ends at `at + count` is
/// readable, and `overlap` is `overlapOf(count)` unless only whole vectors remain.
template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Total reduceRun(const T* at, Index count, hn::Mask<Tag<T>> overlap) {
  constexpr Index kN = kLanes<T>;
  const auto pair = [&](Index i) { return liftPairAt<Rule>(at + i * kN, at + (i + 1) * kN); };
  const T* const end = at + count;
  auto partial = count % kN == 0 ? Rule::lift(hn::Set(Tag<T>(), Rule::kIdentity))
                                 : liftAt<Rule>(end - kN, overlap);
  if constexpr (!kIsWorthUnrolling<T>) {
    HWY_UNROLL(1)
    for (; count >= kN; count -= kN, at += kN) partial = Rule::merge(partial, liftAt<Rule>(at));
    return Rule::collapse(partial);
  }
  HWY_UNROLL(1)
  for (; count >= 8 * kN; count -= 8 * kN, at += 8 * kN) {
    keepAsPointer(at);
    partial = Rule::merge(
        partial, Rule::merge(Rule::merge(pair(0), pair(2)), Rule::merge(pair(4), pair(6))));
  }
  if ((count & (4 * kN)) != 0) {
    partial = Rule::merge(partial, Rule::merge(pair(0), pair(2)));
    at += 4 * kN;
  }
  if ((count & (2 * kN)) != 0) {
    partial = Rule::merge(partial, pair(0));
    at += 2 * kN;
  }
  if ((count & kN) != 0) partial = Rule::merge(partial, liftAt<Rule>(at));
  return Rule::collapse(partial);
}

/// Lets a row shorter than a vector be read as the end of one.
template <class T>
class ShortRow {
 public:
  HWY_INLINE const T* hold(const T* at, Index length, T filler) {
    const Index gap = kLanes<T> - length;
    HWY_UNROLL(1)
    for (Index i = 0; i < kLanes<T>; ++i) lanes_[i] = i < gap ? filler : at[i - gap];
    return lanes_.data() + gap;
  }

 private:
  std::array<T, kLanes<T>> lanes_;
};

/// Rounds `count` up to whole vectors. Unlike `memset`, it needs no call out of wasm.
template <class T>
HWY_INLINE void fillVectors(T* at, Index count, T value) {
  HWY_UNROLL(1)
  for (Index i = 0; i < count; i += kLanes<T>)
    hn::StoreU(hn::Set(Tag<T>(), value), Tag<T>(), at + i);
}

template <class Rule>
void startTotals(Totals& totals, Index count) {
  using Total = typename Rule::Total;
  fillVectors<Total>(totals.values<Total>(), count, Rule::kIdentity);
  if constexpr (requires { Rule::settle; }) fillVectors<double>(totals.extras<double>(), count, 0);
}

template <class Rule>
void finishTotals(Totals& totals, Index count, Index period) {
  if constexpr (requires { Rule::settle; }) Rule::settle(totals, count);
  if (count == period) return;
  HWY_UNROLL(1)
  for (Index from = period, to = 0; from < count; ++from, to = to + 1 == period ? 0 : to + 1) {
    Rule::add(totals, to, totals.values<typename Rule::Total>()[from]);
  }
  if constexpr (requires { Rule::settle; }) Rule::settle(totals, period);
}

template <class Rule>
void reduceRows(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  // An extreme loses nothing over a long run.
  constexpr Index kRun = (kIsExtreme<Rule> ? 32 : 1) * rules::kPartialVectors * kLanes<T>;
  const Plane plane = source;
  const Index length = plane.inner.size;
  const Index output = place.output;
  const auto overlap = overlapOf<T>(length);
  ShortRow<T> shortRow;
  HWY_UNROLL(1)
  for (Index row = 0; row < plane.outer.size; ++row) {
    const T* at = plane.row<T>(row);
    if (HWY_UNLIKELY(length < kLanes<T>)) at = shortRow.hold(at, length, Rule::kIdentity);
    for (Index done = 0; done < length; done += kRun) {
      Rule::add(totals, output + row,
                reduceRun<Rule>(at + done, std::min(kRun, length - done), overlap));
    }
  }
}

/// Two vectors of columns over a whole pass, with no loop to end at each few rows.
template <class Rule, class T = typename Rule::Input>
HWY_INLINE void addPassOfColumns(Totals& totals, Index output, const T* at, Index stride) {
  std::array<const T*, kRowsPerPass> rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i] = i == 0 ? at : rows[i - 1] + stride;
    keepAsPointer(rows[i]);
  }
  HWY_UNROLL(2)
  for (Index column = 0; column < 2 * kLanes<T>; column += kLanes<T>) {
    const auto pair = [&](size_t i) {
      return liftPairAt<Rule>(rows[i] + column, rows[i + 1] + column);
    };
    Rule::addLanes(totals, output + column,
                   Rule::merge(Rule::merge(pair(0), pair(2)), Rule::merge(pair(4), pair(6))));
  }
}

/// Adds `rows` rows that lie `stride` apart to the totals of their columns.
template <class Rule, class T = typename Rule::Input>
HWY_INLINE void addRowsToColumns(Totals& totals, Index output, const T* top, Index rows,
                                 Index stride, Index width) {
  constexpr Index kN = kLanes<T>;
  Index column = 0;
  if constexpr (kIsWorthUnrolling<T>) {
    HWY_UNROLL(1)
    for (; rows == kRowsPerPass && column + 2 * kN <= width; column += 2 * kN) {
      addPassOfColumns<Rule>(totals, output + column, top + column, stride);
    }
    HWY_UNROLL(1)
    for (; column + 2 * kN <= width; column += 2 * kN) {
      const T* at = top + column;
      auto left = liftAt<Rule>(at);
      auto right = liftAt<Rule>(at + kN);
      HWY_UNROLL(1)
      for (Index row = 1; row < rows; ++row) {
        at += stride;
        keepAsPointer(at);
        left = Rule::merge(left, liftAt<Rule>(at));
        right = Rule::merge(right, liftAt<Rule>(at + kN));
      }
      Rule::addLanes(totals, output + column, left);
      Rule::addLanes(totals, output + column + kN, right);
    }
  }
  HWY_UNROLL(1)
  for (; column < width; column += kN) {
    const Index start = std::min(column, width - kN);
    const auto skipped = hn::FirstN(Tag<T>(), column - start);
    const T* at = top + start;
    auto partial = liftAt<Rule>(at, skipped);
    HWY_UNROLL(1)
    for (Index row = 1; row < rows; ++row) {
      at += stride;
      partial = Rule::merge(partial, liftAt<Rule>(at, skipped));
    }
    Rule::addLanes(totals, output + start, partial);
  }
}

/// A pass takes one row from each of `kRowsPerPass` bands, so that each of its streams goes on
/// where the last pass left off, as the prefetcher expects.
template <class Rule>
void reduceColumns(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  const Plane plane = source;
  const Index output = place.output;
  const Index band = plane.outer.size / kRowsPerPass;
  const Index leftOver = plane.outer.size % kRowsPerPass;
  for (Index pass = 0; pass < band + (leftOver > 0 ? 1 : 0); ++pass) {
    const bool isWhole = pass < band;
    addRowsToColumns<Rule>(totals, output, plane.row<T>(isWhole ? pass : band * kRowsPerPass),
                           isWhole ? kRowsPerPass : leftOver,
                           plane.outer.stride * (isWhole ? band : 1), plane.inner.size);
  }
}

}  // namespace stridewise::kernels
