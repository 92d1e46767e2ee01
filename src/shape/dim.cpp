#include "shape/dim.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "base/checked.h"
#include "shape/expression.h"

namespace stridewise {
namespace {

Atom atomOf(Atom::Kind kind, Bounds bounds, const Dim& left = 0, const Dim& right = 0) {
  return {.kind = kind, .bounds = bounds, .name = {}, .left = left, .right = right};
}

int64_t floorOfQuotient(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

Dim extremeOf(Atom::Kind kind, Bounds bounds, const Dim& a, const Dim& b) {
  const bool inOrder = compareDims(a, b) < 0;
  return dimOf(atomOf(kind, bounds, inOrder ? a : b, inOrder ? b : a));
}

/// Whether `capped` is `min(size, k)` with `k > 1`. It is then 1 only when `size` is, so the two
/// broadcast to `size`: the pattern of a position table sliced to the sequence length.
bool isCapOf(const Dim& capped, const Dim& size) {
  const Atom* atom = soleAtom(capped, Atom::Kind::Min);
  return atom != nullptr && atom->left == size && atom->right.bounds().min > 1;
}

/// Whether `size` is `part`, or came of broadcasting it with others.
bool absorbs(const Dim& size, const Dim& part) {
  const Atom* atom = soleAtom(size, Atom::Kind::Broadcast);
  return size == part || isCapOf(part, size) ||
         (atom != nullptr && (absorbs(atom->left, part) || absorbs(atom->right, part)));
}

/// Whether the two leave different remainders by a factor of all their symbols, as `2*n` and 7 do.
bool differInRemainder(const Dim& a, const Dim& b) {
  int64_t divisor = 0;
  const auto constantOf = [&](const Dim& dim) {
    int64_t constant = 0;
    for (const Term& term : termsOf(dim)) {
      if (term.factors.empty()) {
        constant = term.coefficient;
      } else {
        // The lowest int64 has no magnitude for `gcd` to take.
        const bool isLowest = term.coefficient == std::numeric_limits<int64_t>::min();
        divisor = isLowest ? 1 : std::gcd(divisor, term.coefficient);
      }
    }
    return constant;
  };
  const int64_t left = constantOf(a);
  const int64_t right = constantOf(b);
  const auto remainder = [&](int64_t value) {
    return value % divisor + (value % divisor < 0 ? divisor : 0);
  };
  return divisor > 1 && remainder(left) != remainder(right);
}

}  // namespace

Dim Dim::named(std::string_view name, int64_t min, uint64_t variant) {
  Atom atom = atomOf(Atom::Kind::Name, {min, kMaxElements});
  atom.name = name;
  atom.serial = variant;
  return dimOf(std::move(atom));
}

Dim Dim::bounded(int64_t min, int64_t max) {
  static std::atomic<uint64_t> serial;
  Atom atom = atomOf(Atom::Kind::Symbol, {min, max});
  atom.serial = ++serial;
  return dimOf(std::move(atom));
}

bool Dim::isNamed() const { return !isKnown() && expression_->named; }

Bounds Dim::symbolicBounds() const { return expression_->bounds; }

bool Dim::sameExpression(const Dim& a, const Dim& b) { return compareDims(a, b) == 0; }

Dim operator+(const Dim& a, const Dim& b) {
  if (a.isKnown() && b.isKnown()) return checkedAdd(a.value(), b.value());
  Terms terms = termsOf(a);
  for (Term& term : termsOf(b)) terms.push_back(std::move(term));
  return sumOf(terms);
}

Dim operator-(const Dim& a, const Dim& b) {
  if (a.isKnown() && b.isKnown()) return checkedSubtract(a.value(), b.value());
  return a + b * -1;
}

Dim operator*(const Dim& a, const Dim& b) {
  if (a.isKnown() && b.isKnown()) return checkedMultiply(a.value(), b.value());
  Terms terms;
  const Terms rightTerms = termsOf(b);
  for (const Term& left : termsOf(a)) {
    for (const Term& right : rightTerms) {
      Term term{checkedMultiply(left.coefficient, right.coefficient), {}};
      std::ranges::merge(left.factors, right.factors, std::back_inserter(term.factors),
                         [](const auto& x, const auto& y) { return compareAtoms(*x, *y) < 0; });
      terms.push_back(std::move(term));
    }
  }
  return sumOf(terms);
}

Dim floorDiv(const Dim& value, int64_t divisor) {
  if (value.isKnown()) return floorOfQuotient(value.value(), divisor);
  Terms whole;
  Terms rest;
  for (Term& term : termsOf(value)) {
    if (term.coefficient % divisor == 0) {
      term.coefficient /= divisor;
      whole.push_back(std::move(term));
    } else {
      rest.push_back(std::move(term));
    }
  }
  // floor((floor(x/a) + c) / b) is floor((x + a*c) / (a*b)), so strided layers stay short.
  const int64_t offset = !rest.empty() && rest.back().factors.empty() ? rest.back().coefficient : 0;
  const Dim remainder = sumOf(rest);
  const Dim variable = remainder - offset;
  if (const Atom* inner = soleAtom(variable, Atom::Kind::FloorDiv);
      inner != nullptr && inner->right.value() <= kMaxElements / divisor) {
    return sumOf(whole) +
           floorDiv(inner->left + inner->right * offset, inner->right.value() * divisor);
  }
  Bounds bounds = remainder.bounds();
  if (bounds.min != Bounds{}.min) bounds.min = floorOfQuotient(bounds.min, divisor);
  if (bounds.max != Bounds{}.max) bounds.max = floorOfQuotient(bounds.max, divisor);
  return sumOf(whole) + dimOf(atomOf(Atom::Kind::FloorDiv, bounds, remainder, divisor));
}

Dim ceilDiv(const Dim& value, int64_t divisor) {
  if (value.isKnown()) return value.value() / divisor + (value.value() % divisor > 0 ? 1 : 0);
  if (divisor > kMaxElements) return floorDiv(value - 1, divisor) + 1;
  return floorDiv(value + (divisor - 1), divisor);
}

std::optional<Dim> exactDiv(const Dim& value, const Dim& divisor) {
  if (divisor.is(0)) return std::nullopt;
  if (value == divisor) return 1;
  const Terms divisorTerms = termsOf(divisor);
  if (divisorTerms.size() > 1) {
    // Only a constant multiple of a sum is recognised.
    const Terms terms = termsOf(value);
    if (terms.empty() || divisorTerms[0].coefficient < 0) return std::nullopt;
    const Dim ratio = terms[0].coefficient / divisorTerms[0].coefficient;
    return divisor * ratio == value ? std::optional(ratio) : std::nullopt;
  }
  const Term& by = divisorTerms[0];
  Terms terms = termsOf(value);
  for (Term& term : terms) {
    if (by.coefficient == -1) {
      term.coefficient = checkedSubtract(0, term.coefficient);
    } else if (term.coefficient % by.coefficient == 0) {
      term.coefficient /= by.coefficient;
    } else {
      return std::nullopt;
    }
    for (const auto& atom : by.factors) {
      const auto match = std::ranges::find_if(
          term.factors, [&](const auto& other) { return compareAtoms(*other, *atom) == 0; });
      if (match == term.factors.end()) return std::nullopt;
      term.factors.erase(match);
    }
  }
  return sumOf(terms);
}

bool alwaysLess(const Dim& a, const Dim& b) {
  if (a.bounds().max < b.bounds().min) return true;
  return !a.isKnown() && !b.isKnown() && (a - b).bounds().max < 0;
}

bool alwaysAtMost(const Dim& a, const Dim& b) {
  if (a.bounds().max <= b.bounds().min) return true;
  if (const Atom* atom = soleAtom(a, Atom::Kind::Min)) {
    if (atom->left == b || atom->right == b) return true;
  }
  if (const Atom* atom = soleAtom(b, Atom::Kind::Max)) {
    if (atom->left == a || atom->right == a) return true;
  }
  return !a.isKnown() && !b.isKnown() && (a - b).bounds().max <= 0;
}

Dim minDim(const Dim& a, const Dim& b) {
  if (alwaysAtMost(a, b)) return a;
  if (alwaysAtMost(b, a)) return b;
  const Bounds x = a.bounds();
  const Bounds y = b.bounds();
  return extremeOf(Atom::Kind::Min, {std::min(x.min, y.min), std::min(x.max, y.max)}, a, b);
}

Dim maxDim(const Dim& a, const Dim& b) {
  if (alwaysAtMost(b, a)) return a;
  if (alwaysAtMost(a, b)) return b;
  const Bounds x = a.bounds();
  const Bounds y = b.bounds();
  return extremeOf(Atom::Kind::Max, {std::max(x.min, y.min), std::max(x.max, y.max)}, a, b);
}

std::optional<Dim> mergeDim(const Dim& a, const Dim& b) {
  if (a == b) return a;
  if (alwaysLess(a, b) || alwaysLess(b, a) || differInRemainder(a, b)) return std::nullopt;
  if (a.isKnown() || b.isKnown()) return a.isKnown() ? a : b;
  const Bounds both{std::max(a.bounds().min, b.bounds().min),
                    std::min(a.bounds().max, b.bounds().max)};
  if (both.min == both.max) return both.min;
  if (a.isNamed() || b.isNamed()) return a.isNamed() ? a : b;
  for (const Dim* dim : {&a, &b}) {
    if (dim->bounds().min == both.min && dim->bounds().max == both.max) return *dim;
  }
  return Dim::bounded(both.min, both.max);
}

std::optional<Dim> broadcastDim(const Dim& a, const Dim& b) {
  if (b.is(1) || a == b) return a;
  if (a.is(1)) return b;
  const bool aMayStretch = a.bounds().contains(1);
  const bool bMayStretch = b.bounds().contains(1);
  if (!aMayStretch && !bMayStretch) return mergeDim(a, b);
  if (!aMayStretch || absorbs(a, b)) return a;
  if (!bMayStretch || absorbs(b, a)) return b;
  return extremeOf(Atom::Kind::Broadcast, eitherDim(a, b).bounds(), a, b);
}

Dim nonZeroOr(const Dim& size, const Dim& otherwise) {
  if (size.is(0)) return otherwise;
  // A multiple of a size is 0 whenever that is.
  if (!size.bounds().contains(0) || exactDiv(otherwise, size)) return size;
  Bounds bounds = eitherDim(size, otherwise).bounds();
  if (otherwise.bounds().min > 0) bounds.min = 1;
  return dimOf(atomOf(Atom::Kind::NonZeroOr, bounds, size, otherwise));
}

Dim eitherDim(const Dim& a, const Dim& b) {
  if (a == b) return a;
  return Dim::bounded(std::min(a.bounds().min, b.bounds().min),
                      std::max(a.bounds().max, b.bounds().max));
}

Dim product(const Dims& dims) {
  // An empty tensor may have other axes whose product overflows.
  if (std::ranges::any_of(dims, [](const Dim& dim) { return dim.is(0); })) return 0;
  Dim result = 1;
  for (const Dim& dim : dims) result = result * dim;
  return result;
}

void appendText(std::string& out, const Dim& dim) {
  const Bounds bounds = dim.bounds();
  if (dim.isKnown()) {
    appendText(out, dim.value());
  } else if (dim.isNamed()) {
    appendExpression(out, *dim.expression());
  } else if (bounds.max < kMaxElements) {
    out += text(bounds.min, "..", bounds.max);
  } else {
    out += bounds.min > 0 ? text(bounds.min, "..") : "?";
  }
}

}  // namespace stridewise
