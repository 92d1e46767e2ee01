#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/small_vector.h"

namespace stridewise {

/// The closed range that a value lies in. The ends of int64 stand for "no bound".
struct Bounds {
  int64_t min = std::numeric_limits<int64_t>::min();
  int64_t max = std::numeric_limits<int64_t>::max();

  bool contains(int64_t value) const { return min <= value && value <= max; }
};

struct Expression;

/// An integer that may not be known yet: the size of an axis, or an element of a small integer
/// tensor. A known one is an inline number, so eager calls pay nothing for symbols. Any other is an
/// expression in symbols, each with bounds and perhaps a name. Arithmetic that overflows throws.
class Dim {
 public:
  Dim(int64_t value = 0) : value_(value) {}
  explicit Dim(std::shared_ptr<const Expression> expression) : expression_(std::move(expression)) {}

  /// A size of at least `min` that equals every other of that name and `variant`.
  static Dim named(std::string_view name, int64_t min = 0, uint64_t variant = 0);
  /// A new symbol, equal only to its copies; a known value if `min == max`.
  static Dim bounded(int64_t min, int64_t max);
  /// A new symbol for a size of which nothing is known.
  static Dim unknown() { return bounded(0, kMaxElements); }

  bool isKnown() const { return expression_ == nullptr; }
  /// Only when `isKnown()`.
  int64_t value() const { return value_; }
  /// Whether it is known to be `value`.
  bool is(int64_t value) const { return isKnown() && value_ == value; }
  Bounds bounds() const { return isKnown() ? Bounds{value_, value_} : symbolicBounds(); }
  /// Whether it is a name, or derived from names alone.
  bool isNamed() const;
  const Expression* expression() const { return expression_.get(); }

  /// Provably equal. `a != b` does not prove that they differ: see `mergeDim` and `alwaysLess`.
  friend bool operator==(const Dim& a, const Dim& b) {
    return a.expression_ == b.expression_ ? a.value_ == b.value_ : sameExpression(a, b);
  }

 private:
  Bounds symbolicBounds() const;
  static bool sameExpression(const Dim& a, const Dim& b);

  int64_t value_ = 0;
  std::shared_ptr<const Expression> expression_;
};

using Dims = SmallVector<Dim, 4>;

Dim operator+(const Dim& a, const Dim& b);
Dim operator-(const Dim& a, const Dim& b);
Dim operator*(const Dim& a, const Dim& b);

/// For a positive divisor.
Dim floorDiv(const Dim& value, int64_t divisor);
Dim ceilDiv(const Dim& value, int64_t divisor);

/// The quotient, if the division provably leaves no remainder whenever `divisor` is not zero.
std::optional<Dim> exactDiv(const Dim& value, const Dim& divisor);

Dim minDim(const Dim& a, const Dim& b);
Dim maxDim(const Dim& a, const Dim& b);

/// Whether `a < b` whatever the symbols turn out to be.
bool alwaysLess(const Dim& a, const Dim& b);
bool alwaysAtMost(const Dim& a, const Dim& b);

/// All that is known of two sizes that must be equal, or nothing if they provably differ.
std::optional<Dim> mergeDim(const Dim& a, const Dim& b);

/// The size that the two broadcast to, or nothing if they provably do not.
std::optional<Dim> broadcastDim(const Dim& a, const Dim& b);

/// `size`, but `otherwise` where that is 0.
Dim nonZeroOr(const Dim& size, const Dim& otherwise);
/// What holds of a size that is one of the two.
Dim eitherDim(const Dim& a, const Dim& b);

Dim product(const Dims& dims);

/// "384", "2*n+1", "1..512" or "?".
void appendText(std::string& out, const Dim& dim);

}  // namespace stridewise
