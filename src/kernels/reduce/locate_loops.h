#pragma once

#include "kernels/reduce/reduce_loops.h"

// The vector loops of a `Reducer` that finds where an extreme is.
namespace stridewise::kernels {

template <class Rule>
void startPositions(Totals& totals, Index count) {
  startTotals<Rule>(totals, count);
  fillVectors<int32_t>(totals.extras<int32_t>(), count, 0);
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
  const auto overlap = overlapOf<T>(length);
  ShortRow<T> shortRow;
  for (Index row = 0; row < plane.outer.size; ++row) {
    const T* at = plane.row<T>(row);
    if (HWY_UNLIKELY(length < kLanes<T>)) at = shortRow.hold(at, length, Rule::kIdentity);
    T best = Rule::kIdentity;
    Index found = 0;
    for (Index done = 0; done < length; done += kRun) {
      const T value = reduceRun<Rule>(at + done, std::min(kRun, length - done), overlap);
      if (Rule::beats(value, best)) {
        best = value;
        found = done;
      }
    }
    found += findValue(at + found, std::min(kRun, length - found), best);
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

/// The extremes of a vector of columns, and in which row of this pass each was found.
template <class Rule, class T = typename Rule::Input>
struct ColumnLeaders {
  using Ordinals = Vec<hwy::MakeUnsigned<T>>;

  /// Ordinals count from 1, and only grow. Leaves NaNs out.
  HWY_INLINE void consider(Vec<T> v, Ordinals ordinal) {
    const Tag<uint8_t> bytes;
    const auto wins = hn::BitCast(bytes, hn::VecFromMask(Tag<T>(), Rule::exceeds(v, best)));
    rows = hn::Max(rows, hn::And(wins, hn::BitCast(bytes, ordinal)));
    best = Rule::pick(best, v);
  }

  HWY_INLINE void store(T* values, int32_t* positions, Index offset) const {
    hn::StoreU(best, Tag<T>(), values);
    updatePositions(positions, hn::BitCast(hn::DFromV<Ordinals>(), rows), offset);
  }

  Vec<T> best;
  Vec<uint8_t> rows = hn::Zero(Tag<uint8_t>());
};

/// Lets the first NaN of each column win, unless an earlier one has.
template <class T>
HWY_NOINLINE void locateNans(const Plane& plane, T* values, int32_t* positions, Index position) {
  for (Index row = 0; row < plane.outer.size; ++row) {
    const T* const at = plane.row<T>(row);
    HWY_UNROLL(1)
    for (Index column = 0; column < plane.inner.size; ++column) {
      if (!std::isnan(at[column]) || std::isnan(values[column])) continue;
      values[column] = at[column];
      positions[column] = static_cast<int32_t>(position + row);
    }
  }
}

/// For one reduced axis, whose planes arrive in order.
template <class Rule>
void locateInColumns(Totals& totals, const Plane& source, const Place& place) {
  using T = typename Rule::Input;
  constexpr Index kN = kLanes<T>;
  constexpr bool kHasNans = std::is_floating_point_v<T>;
  const Tag<T> d;
  const Tag<hwy::MakeUnsigned<T>> du;
  const Plane plane = source;
  const Index width = plane.inner.size;
  T* const values = totals.values<T>() + place.output;
  int32_t* const positions = totals.extras<int32_t>() + place.output;
  for (Index first = 0; first < plane.outer.size; first += kRowsPerPass) {
    const Index rows = std::min(kRowsPerPass, plane.outer.size - first);
    const Index position = place.position + first;
    auto isNumber = hn::SetMask(d, true);
    for (Index column = 0; column < width; column += 2 * kN) {
      // Columns may be seen twice, since an element never exceeds itself.
      const Index leftStart = std::min(column, width - kN);
      const Index rightStart = std::min(column + kN, width - kN);
      ColumnLeaders<Rule> left{hn::LoadU(d, values + leftStart)};
      ColumnLeaders<Rule> right{hn::LoadU(d, values + rightStart)};
      auto ordinal = hn::Zero(du);
      const T* at = plane.row<T>(first);
      HWY_UNROLL(1)
      for (Index row = 0; row < rows; ++row, at += plane.outer.stride) {
        const auto a = hn::LoadU(d, at + leftStart);
        const auto b = hn::LoadU(d, at + rightStart);
        ordinal = hn::Add(ordinal, hn::Set(du, 1));
        left.consider(a, ordinal);
        right.consider(b, ordinal);
        if constexpr (kHasNans) isNumber = hn::And(isNumber, Rule::liftPair(a, b).isNumber);
      }
      left.store(values + leftStart, positions + leftStart, position - 1);
      right.store(values + rightStart, positions + rightStart, position - 1);
    }
    if constexpr (kHasNans) {
      if (!hn::AllTrue(d, isNumber)) {
        locateNans(plane.block(first, rows, 0, width, sizeof(T)), values, positions, position);
      }
    }
  }
}

}  // namespace stridewise::kernels
