#include "shape/index_items.h"

#include <limits>

#include "base/error.h"
#include "shape/type.h"

namespace stridewise {
namespace {

/// The most that a valid index has: each axis consumed, as many new ones, and an ellipsis. Only
/// boolean scalars could go further, and they add nothing by it.
constexpr size_t kMaxIndexItems = 4 * kMaxRank;

class IndexParser {
 public:
  explicit IndexParser(std::string_view source) : source_(source) {}

  bool atEnd() {
    skipSpaces();
    return position_ == source_.size();
  }

  IndexItem item() {
    IndexItem item = bareItem();
    if (!atEnd() && !accept(",")) refuse("expected a comma");
    return item;
  }

 private:
  using Kind = IndexItem::Kind;

  IndexItem bareItem() {
    if (accept("...") || accept("Ellipsis")) return {.kind = Kind::Ellipsis};
    if (peek("[") || peek("True") || peek("False")) {
      IndexLiteral literal;
      element(literal, 0);
      return {.kind = Kind::Array, .literal = std::move(literal)};
    }
    const bool isNone = peek("None");
    IndexItem item{.start = bound()};
    if (accept(":")) {
      item.stop = bound();
      if (accept(":")) item.step = bound();
    } else if (isNone || item.start) {
      item.kind = isNone ? Kind::NewAxis : Kind::Position;
    } else {
      refuse("expected an integer, a slice, a list, None, True, False or ...");
    }
    return item;
  }

  std::optional<int64_t> bound() { return accept("None") ? std::nullopt : integer(); }

  /// Saturates, since a slice clamps its bounds anyway.
  std::optional<int64_t> integer() {
    const bool negative = accept("-");
    const bool hasSign = negative || accept("+");
    skipSpaces();
    const size_t begin = position_;
    constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
    int64_t value = 0;
    for (; position_ < source_.size(); ++position_) {
      const int digit = source_[position_] - '0';
      if (digit < 0 || digit > 9) break;
      value = value > (kLargest - digit) / 10 ? kLargest : value * 10 + digit;
    }
    // What a template prints for a number that is not whole.
    const std::string_view rest = source_.substr(position_);
    if ((rest.starts_with('.') && !rest.starts_with("..")) || rest.starts_with("NaN") ||
        rest.starts_with("Infinity") || (position_ > begin && rest.starts_with('e'))) {
      refuse("positions and bounds must be integers; round them first");
    }
    if (position_ > begin) return negative ? -value : value;
    if (hasSign) refuse("expected a digit");
    return std::nullopt;
  }

  /// A value or a list, `depth` lists deep. The first of each depth fixes the literal's shape.
  void element(IndexLiteral& literal, size_t depth) {
    if (!accept("[")) {
      if (depth != literal.shape.size()) refuse("the list is ragged");
      value(literal);
      return;
    }
    const bool isFirst = depth == literal.shape.size();
    if (isFirst) {
      const bool followsSibling = !literal.values.empty();
      if (followsSibling) refuse("the list is ragged");
      checkRank(depth + 1);
      literal.shape.push_back(0);
    }
    Index length = 0;
    for (; !accept("]"); ++length) {
      refuseOuterBrackets();
      element(literal, depth + 1);
      refuseOuterBrackets();
      if (!accept(",") && !peek("]")) refuse("expected a comma or ]");
    }
    if (!isFirst && length != literal.shape[depth]) refuse("the list is ragged");
    literal.shape[depth] = length;
  }

  /// No list holds these, so the brackets are those of `x[...]` itself.
  void refuseOuterBrackets() {
    if (peek(":") || peek("...") || peek("None")) {
      refuse("a list holds only integers or booleans; leave out the outer brackets of x[...]");
    }
  }

  /// As in Python, booleans among integers are integers.
  void value(IndexLiteral& literal) {
    const bool isTrue = accept("True");
    const bool isBoolean = isTrue || accept("False");
    const std::optional<int64_t> number = isBoolean ? int64_t{isTrue} : integer();
    if (!number) refuse("expected an integer, True or False");
    literal.isMask = isBoolean && (literal.isMask || literal.values.empty());
    literal.values.push_back(*number);
  }

  void skipSpaces() {
    const auto isSpace = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (position_ < source_.size() && isSpace(source_[position_])) ++position_;
  }

  bool peek(std::string_view token) {
    return !atEnd() && source_[position_] == token[0] &&
           source_.substr(position_).starts_with(token);
  }

  bool accept(std::string_view token) {
    const bool found = peek(token);
    if (found) position_ += token.size();
    return found;
  }

  [[noreturn]] void refuse(const char* reason) const {
    constexpr size_t kLongestQuote = 80;
    const std::string quote = source_.size() <= kLongestQuote ? text(" '", source_, "'") : "";
    fail(ErrorCode::Index, "cannot read the index", quote, " at column ", position_ + 1, ": ",
         reason);
  }

  std::string_view source_;
  size_t position_ = 0;
};

}  // namespace

IndexItems::IndexItems(std::string_view source) { parse(source); }

void IndexItems::push_back(IndexItem item) {
  if (item.kind == IndexItem::Kind::Text) {
    parse(item.source);
  } else if (size() < kMaxIndexItems) {
    items_.push_back(std::move(item));
  } else {
    fail(ErrorCode::Index, "too many indices: more than ", kMaxIndexItems, " items");
  }
}

void IndexItems::parse(std::string_view source) {
  if (source.size() > kMaxIndexLength) {
    fail(ErrorCode::Memory, "an index string of ", source.size(), " bytes is past the limit of ",
         kMaxIndexLength);
  }
  IndexParser parser(source);
  do {
    push_back(parser.item());
  } while (!parser.atEnd());
}

}  // namespace stridewise
