#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "shape/extents.h"

namespace stridewise {

/// An array that is written in the index itself: `[0, 2]`, `[[True], [False]]` or `True`.
struct IndexLiteral {
  bool isMask = false;
  Extents shape;
  std::vector<int64_t> values;

  auto attributes() { return std::tie(isMask, shape, values); }
};

/// One of the things between the commas of `x[...]`.
struct IndexItem {
  enum class Kind : uint8_t {
    Position,  ///< `start` alone
    Slice,
    NewAxis,
    Ellipsis,
    Array,  ///< `literal`, or else the next of the tensors that come with the index
    Text,   ///< `source`, which stands for any number of the others
  };

  Kind kind = Kind::Slice;
  std::optional<int64_t> start{};
  std::optional<int64_t> stop{};
  std::optional<int64_t> step{};
  std::optional<IndexLiteral> literal{};
  std::string source{};

  auto attributes() { return std::tie(kind, start, stop, step, literal, source); }
};

/// A whole index. Text is parsed as it is added, so no item in the list is of that kind.
class IndexItems {
 public:
  using value_type = IndexItem;

  IndexItems() = default;
  /// Python's syntax, as in "..., ::-1, None, [0, 2]". Throws an `Index` error that gives the
  /// column.
  explicit IndexItems(std::string_view source);

  void push_back(IndexItem item);
  void clear() { items_.clear(); }
  size_t size() const { return items_.size(); }
  const IndexItem* begin() const { return items_.begin(); }
  const IndexItem* end() const { return items_.end(); }

 private:
  void parse(std::string_view source);

  SmallVector<IndexItem, 4> items_;
};

}  // namespace stridewise
