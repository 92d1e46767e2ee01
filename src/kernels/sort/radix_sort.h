#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "base/index.h"

namespace stridewise::kernels {

template <class Key>
struct Keyed {
  Key key;
  int32_t position;
};

/// Adds `item` to the first `count`, which are sorted, after its equals.
template <class Key>
void insertSorted(Keyed<Key>* items, Index count, Keyed<Key> item) {
  Keyed<Key>* at = items + count;
  for (; at != items && item.key < at[-1].key; --at) *at = at[-1];
  *at = item;
}

/// A stable sort by unsigned key. The two buffers may trade places.
template <class Key>
[[gnu::noinline]] void sortByKey(Keyed<Key>*& items, Keyed<Key>*& spare, Index count) {
  if (count <= static_cast<Index>(20 * sizeof(Key))) {
    for (Index next = 1; next < count; ++next) insertSorted(items, next, items[next]);
    return;
  }
  std::array<std::array<uint32_t, 256>, sizeof(Key)> counts{};
  for (Index i = 0; i < count; ++i) {
    const Key key = items[i].key;
    for (size_t digit = 0; digit < sizeof(Key); ++digit)
      ++counts[digit][(key >> (8 * digit)) & 255];
  }
  unsigned shift = 0;
  for (auto& starts : counts) {
    const Keyed<Key>* const from = items;
    Keyed<Key>* const to = spare;
    if (starts[(from[0].key >> shift) & 255] != static_cast<uint32_t>(count)) {
      uint32_t total = 0;
      for (uint32_t& start : starts) total += std::exchange(start, total);
      for (Index i = 0; i < count; ++i) to[starts[(from[i].key >> shift) & 255]++] = from[i];
      std::swap(items, spare);
    }
    shift += 8;
  }
}

}  // namespace stridewise::kernels
