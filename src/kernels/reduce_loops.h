#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/reduce_rules.h"

// The vector loops of a `Reducer`, for any rule.
namespace stridewise::kernels {

/// Rows that a loop down the columns reads side by side. More would outrun the prefetcher.
inline constexpr Index kRowsPerPass = 16;

template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Partial liftAt(const T* at) {
  return Rule::lift(hn::LoadU(Tag<T>(), at));
}

/// The same with the identity in the first `skipped` lanes, for a tail that overlaps what is done.
template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Partial liftAt(const T* at, hn::Mask<Tag<T>> skipped) {
  const Tag<T> d;
  return Rule::lift(hn::IfThenElse(skipped, hn::Set(d, Rule::kIdentity), hn::LoadU(d, at)));
}

/// Reduces at most `kPartialVectors` vectors. The vector that ends at `at + count` is readable.
template <class Rule, class T = typename Rule::Input>
HWY_INLINE typename Rule::Total reduceRun(const T* at, Index count) {
  constexpr Index kN = kLanes<T>;
  const auto pair = [&](Index i) HWY_ATTR {
    return Rule::merge(liftAt<Rule>(at + i * kN), liftAt<Rule>(at + (i + 1) * kN));
  };
  auto partial = Rule::lift(hn::Set(Tag<T>(), Rule::kIdentity));
  if (count >= 8 * kN) {
    auto second = partial;
    do {
      partial = Rule::merge(partial, Rule::merge(pair(0), pair(2)));
      second = Rule::merge(second, Rule::merge(pair(4), pair(6)));
      at += 8 * kN;
      count -= 8 * kN;
    } while (count >= 8 * kN);
    partial = Rule::merge(partial, second);
  }
  for (; count >= kN; count -= kN, at += kN) partial = Rule::merge(partial, liftAt<Rule>(at));
  if (count > 0) {
    partial = Rule::merge(partial, liftAt<Rule>(at + count - kN, hn::FirstN(Tag<T>(), kN - count)));
  }
  return Rule::collapse(partial);
}

template <class Rule>
void startTotals(Totals& totals, Index count) {
  std::fill_n(totals.values<typename Rule::Total>(), count, Rule::kIdentity);
  if constexpr (requires { Rule::settle; }) std::fill_n(totals.extras<double>(), count, 0);
}

template <class Rule>
void finishTotals(Totals& totals, Index count, Index period) {
  if constexpr (requires { Rule::settle; }) Rule::settle(totals, count);
  if (count == period) return;
  for (Index from = period, to = 0; from < count; ++from, to = to + 1 == period ? 0 : to + 1) {
    Rule::add(totals, to, totals.values<typename Rule::Total>()[from]);
  }
  if constexpr (requires { Rule::settle; }) Rule::settle(totals, period);
}

template <class Rule>
void reduceRows(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  constexpr Index kRun = rules::kPartialVectors * kLanes<T>;
  const Plane plane = source;
  const Index length = plane.inner.size;
  const Index output = place.output;
  std::array<T, 2 * kLanes<T>> padded{};
  for (Index row = 0; row < plane.outer.size; ++row) {
    const T* at = plane.row<T>(row);
    if (length < kLanes<T>) {
      std::memcpy(padded.data() + kLanes<T>, at, length * sizeof(T));
      at = padded.data() + kLanes<T>;
    }
    for (Index done = 0; done < length; done += kRun) {
      Rule::add(totals, output + row, reduceRun<Rule>(at + done, std::min(kRun, length - done)));
    }
  }
}

template <class Rule>
void reduceColumns(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  constexpr Index kN = kLanes<T>;
  const Plane plane = source;
  const Index width = plane.inner.size;
  const Index stride = plane.outer.stride;
  const Index output = place.output;
  for (Index first = 0; first < plane.outer.size; first += kRowsPerPass) {
    const Index rows = std::min(kRowsPerPass, plane.outer.size - first);
    const T* const top = plane.row<T>(first);
    Index column = 0;
    for (; column + 4 * kN <= width; column += 4 * kN) {
      const T* at = top + column;
      auto a = liftAt<Rule>(at);
      auto b = liftAt<Rule>(at + kN);
      auto c = liftAt<Rule>(at + 2 * kN);
      auto d = liftAt<Rule>(at + 3 * kN);
      for (Index row = 1; row < rows; ++row) {
        at += stride;
        a = Rule::merge(a, liftAt<Rule>(at));
        b = Rule::merge(b, liftAt<Rule>(at + kN));
        c = Rule::merge(c, liftAt<Rule>(at + 2 * kN));
        d = Rule::merge(d, liftAt<Rule>(at + 3 * kN));
      }
      Rule::addLanes(totals, output + column, a);
      Rule::addLanes(totals, output + column + kN, b);
      Rule::addLanes(totals, output + column + 2 * kN, c);
      Rule::addLanes(totals, output + column + 3 * kN, d);
    }
    for (; column < width; column += kN) {
      const Index start = std::min(column, width - kN);
      const auto skipped = hn::FirstN(Tag<T>(), column - start);
      const T* at = top + start;
      auto partial = liftAt<Rule>(at, skipped);
      for (Index row = 1; row < rows; ++row) {
        at += stride;
        partial = Rule::merge(partial, liftAt<Rule>(at, skipped));
      }
      Rule::addLanes(totals, output + start, partial);
    }
  }
}

template <class Rule>
void startPositions(Totals& totals, Index count) {
  startTotals<Rule>(totals, count);
  std::fill_n(totals.extras<int32_t>(), count, 0);
}

/// The first position of `value`, which is there, perhaps as a NaN.
template <class T>
HWY_INLINE Index findValue(const T* at, Index count, T value) {
  const Tag<T> d;
  Index i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) {
    const auto v = hn::LoadU(d, at + i);
    auto matches = hn::Eq(v, hn::Set(d, value));
    if constexpr (std::is_floating_point_v<T>) matches = hn::Or(matches, hn::IsNaN(v));
    if (!hn::AllFalse(d, matches)) return i + hn::FindKnownFirstTrue(d, matches);
  }
  while (at[i] != value && !(std::is_floating_point_v<T> && std::isnan(at[i]))) ++i;
  return i;
}

/// Finds the run that holds the extreme at the speed of a plain max, then searches that run alone.
template <class Rule>
void locateInRows(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  constexpr Index kRun = rules::kPartialVectors * kLanes<T>;
  const Plane plane = source;
  const Index length = plane.inner.size;
  for (Index row = 0; row < plane.outer.size; ++row) {
    const T* const at = plane.row<T>(row);
    T best = Rule::kIdentity;
    Index found = 0;
    const Index step = length < kLanes<T> ? 1 : kRun;
    for (Index done = 0; done < length; done += step) {
      const T value =
          step == 1 ? at[done] : reduceRun<Rule>(at + done, std::min(kRun, length - done));
      if (Rule::beats(value, best)) {
        best = value;
        found = done;
      }
    }
    found += findValue(at + found, std::min(step, length - found), best);
    // Planes do not arrive in the order of their positions when several axes are reduced.
    const auto position = static_cast<int32_t>(place.position + found * place.positionStep);
    T& total = totals.values<T>()[place.output + row];
    int32_t& winner = totals.extras<int32_t>()[place.output + row];
    if (Rule::beats(best, total) || (position < winner && !Rule::beats(total, best))) {
      total = best;
      winner = position;
    }
  }
}

/// Sets `positions[i]` to `offset + rows[i]` for each lane of `rows` that is not zero.
template <class V>
HWY_INLINE void updatePositions(int32_t* positions, V rows, Index offset) {
  using Lane = hn::TFromV<V>;
  if constexpr (sizeof(Lane) < 4) {
    const Tag<hwy::MakeWide<Lane>> wider;
    updatePositions(positions, hn::PromoteLowerTo(wider, rows), offset);
    updatePositions(positions + kLanes<Lane> / 2, hn::PromoteUpperTo(wider, rows), offset);
  } else if constexpr (sizeof(Lane) > 4) {
    updatePositions(positions, hn::TruncateTo(hn::Full64<uint32_t>(), rows), offset);
  } else {
    const hn::RebindToSigned<hn::DFromV<V>> d;
    const auto row = hn::BitCast(d, rows);
    hn::StoreU(hn::IfThenElse(hn::Eq(row, hn::Zero(d)), hn::LoadU(d, positions),
                              hn::Add(row, hn::Set(d, static_cast<int32_t>(offset)))),
               d, positions);
  }
}

/// For one reduced axis, whose planes arrive in order.
template <class Rule>
void locateInColumns(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  using Lane = hwy::MakeUnsigned<T>;
  constexpr Index kN = kLanes<T>;
  const Tag<T> d;
  const Tag<Lane> du;
  const Plane plane = source;
  T* const values = totals.values<T>() + place.output;
  int32_t* const positions = totals.extras<int32_t>() + place.output;
  for (Index first = 0; first < plane.outer.size; first += kRowsPerPass) {
    const Index rows = std::min(kRowsPerPass, plane.outer.size - first);
    const Index offset = place.position + first - 1;
    for (Index column = 0; column < plane.inner.size; column += 2 * kN) {
      // Columns may be seen twice, since an element never beats itself.
      const Index left = std::min(column, plane.inner.size - kN);
      const Index right = std::min(column + kN, plane.inner.size - kN);
      auto leftBest = hn::LoadU(d, values + left);
      auto rightBest = hn::LoadU(d, values + right);
      auto leftRow = hn::Zero(du);
      auto rightRow = hn::Zero(du);
      auto ordinal = hn::Zero(du);
      const auto consider = [&](const T* at, Vec<T>& best, Vec<Lane>& bestRow) HWY_ATTR {
        const auto v = hn::LoadU(d, at);
        const auto wins = Rule::beats(v, best);
        best = hn::IfThenElse(wins, v, best);
        bestRow = hn::IfThenElse(hn::RebindMask(du, wins), ordinal, bestRow);
      };
      for (Index row = 0; row < rows; ++row) {
        const T* const at = plane.row<T>(first + row);
        ordinal = hn::Add(ordinal, hn::Set(du, 1));
        consider(at + left, leftBest, leftRow);
        consider(at + right, rightBest, rightRow);
      }
      hn::StoreU(leftBest, d, values + left);
      hn::StoreU(rightBest, d, values + right);
      updatePositions(positions + left, leftRow, offset);
      updatePositions(positions + right, rightRow, offset);
    }
  }
}

}  // namespace stridewise::kernels
