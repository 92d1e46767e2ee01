#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace stridewise {

/// The few entries that were used last, by a key of numbers.
template <class T>
class Recent {
 public:
  using Key = std::vector<int32_t>;
  static constexpr size_t kMostEntries = 8;

  /// The entry, a default one if it is new. It lasts until the next call.
  T& touch(const Key& key) {
    auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) {
      Entry entry{key, {}};
      if (entries_.size() == kMostEntries) entries_.pop_back();
      entries_.push_back(std::move(entry));
      found = entries_.end() - 1;
    }
    for (; found != entries_.begin(); --found) std::swap(found[0], found[-1]);
    return entries_.front().value;
  }

 private:
  struct Entry {
    Key key;
    T value;
  };

  /// The most recently used first.
  std::vector<Entry> entries_;
};

}  // namespace stridewise
