#include "shape/expression.h"

#include <algorithm>

#include "base/checked.h"

namespace stridewise {
namespace {

constexpr Bounds kUnbounded;

template <class T>
int compareValues(const T& a, const T& b) {
  if (a == b) return 0;
  return a < b ? -1 : 1;
}

/// Higher degrees come first.
int compareFactors(const Factors& a, const Factors& b) {
  int order = compareValues(b.size(), a.size());
  for (size_t i = 0; order == 0 && i < a.size(); ++i) order = compareAtoms(*a[i], *b[i]);
  return order;
}

int64_t saturatingMultiply(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return 0;
  const auto isOpen = [](int64_t end) { return end == kUnbounded.min || end == kUnbounded.max; };
  int64_t result = 0;
  if (!isOpen(a) && !isOpen(b) && !__builtin_mul_overflow(a, b, &result)) return result;
  return (a < 0) == (b < 0) ? kUnbounded.max : kUnbounded.min;
}

Bounds multiplyBounds(Bounds a, Bounds b) {
  const auto [low, high] =
      std::minmax({saturatingMultiply(a.min, b.min), saturatingMultiply(a.min, b.max),
                   saturatingMultiply(a.max, b.min), saturatingMultiply(a.max, b.max)});
  return {low, high};
}

Bounds addBounds(Bounds a, Bounds b) {
  const auto addEnds = [](int64_t x, int64_t y, int64_t open) {
    int64_t sum = 0;
    return x == open || y == open || __builtin_add_overflow(x, y, &sum) ? open : sum;
  };
  return {addEnds(a.min, b.min, kUnbounded.min), addEnds(a.max, b.max, kUnbounded.max)};
}

void accountFor(Expression& expression, const Atom& atom) {
  ++expression.size;
  if (atom.kind == Atom::Kind::Symbol || atom.kind >= Atom::Kind::Broadcast)
    expression.named = false;
  for (const Expression* operand : {atom.left.expression(), atom.right.expression()}) {
    if (operand == nullptr) continue;
    expression.size += operand->size;
    expression.named = expression.named && operand->named;
  }
}

void appendOperand(std::string& out, const Dim& operand) {
  const bool isSum = !operand.isKnown() && operand.expression()->terms.size() > 1;
  out += isSum ? text("(", operand, ")") : text(operand);
}

std::optional<int64_t> evaluateAtom(const Atom& atom, std::span<const BoundAtom> bound) {
  if (atom.kind <= Atom::Kind::Symbol) {
    for (const BoundAtom& given : bound) {
      if (compareAtoms(*given.atom, atom) == 0) return given.value;
    }
    return std::nullopt;
  }
  const std::optional<int64_t> left = evaluateDim(atom.left, bound);
  const std::optional<int64_t> right = evaluateDim(atom.right, bound);
  if (!left || !right) return std::nullopt;
  switch (atom.kind) {
    case Atom::Kind::FloorDiv:
      return floorDiv(*left, *right).value();
    case Atom::Kind::Min:
      return std::min(*left, *right);
    case Atom::Kind::Max:
      return std::max(*left, *right);
    default:
      return *left == (atom.kind == Atom::Kind::Broadcast ? 1 : 0) ? right : left;
  }
}

void appendAtom(std::string& out, const Atom& atom, bool standsAlone) {
  if (atom.kind == Atom::Kind::FloorDiv) {
    out += "floor(";
    appendOperand(out, atom.left);
    out += text("/", atom.right, ")");
  } else if (atom.kind == Atom::Kind::Name) {
    out += !standsAlone && readsAsArithmetic(atom.name) ? text("'", atom.name, "'") : atom.name;
  } else {
    out += text(atom.kind == Atom::Kind::Min ? "min(" : "max(", atom.left, ",", atom.right, ")");
  }
}

}  // namespace

bool readsAsArithmetic(std::string_view name) {
  return name.find_first_of("+-*/,() ") != std::string_view::npos;
}

int compareAtoms(const Atom& a, const Atom& b) {
  if (&a == &b) return 0;
  int order = compareValues(a.kind, b.kind);
  if (order == 0) order = compareValues(a.serial, b.serial);
  if (order == 0) order = a.name.compare(b.name);
  if (order == 0) order = compareDims(a.left, b.left);
  return order != 0 ? order : compareDims(a.right, b.right);
}

int compareDims(const Dim& a, const Dim& b) {
  if (a.isKnown() && b.isKnown()) return compareValues(a.value(), b.value());
  if (a.isKnown() || b.isKnown()) return a.isKnown() ? 1 : -1;
  const Terms& left = a.expression()->terms;
  const Terms& right = b.expression()->terms;
  int order = compareValues(left.size(), right.size());
  for (size_t i = 0; order == 0 && i < left.size(); ++i) {
    order = compareFactors(left[i].factors, right[i].factors);
    if (order == 0) order = compareValues(left[i].coefficient, right[i].coefficient);
  }
  return order;
}

Terms termsOf(const Dim& dim) {
  if (!dim.isKnown()) return dim.expression()->terms;
  return dim.is(0) ? Terms{} : Terms{Term{dim.value(), {}}};
}

Dim sumOf(const Terms& terms) {
  Expression sum{.terms = {}, .bounds = {0, 0}};
  for (const Term& term : terms) {
    const auto place = std::ranges::partition_point(sum.terms, [&](const Term& other) {
      return compareFactors(other.factors, term.factors) < 0;
    });
    if (place != sum.terms.end() && compareFactors(place->factors, term.factors) == 0) {
      place->coefficient = checkedAdd(place->coefficient, term.coefficient);
    } else {
      sum.terms.insert(place, term);
    }
  }
  std::erase_if(sum.terms, [](const Term& term) { return term.coefficient == 0; });
  if (sum.terms.empty()) return 0;
  if (sum.terms.front().factors.empty()) return sum.terms.front().coefficient;

  for (const Term& term : sum.terms) {
    Bounds bounds{term.coefficient, term.coefficient};
    for (const auto& atom : term.factors) {
      bounds = multiplyBounds(bounds, atom->bounds);
      accountFor(sum, *atom);
    }
    sum.bounds = addBounds(sum.bounds, bounds);
  }
  if (sum.size > kMaxExpressionSize) return Dim::bounded(sum.bounds.min, sum.bounds.max);
  return Dim(std::make_shared<const Expression>(std::move(sum)));
}

Dim dimOf(Atom atom) {
  if (atom.bounds.min == atom.bounds.max) return atom.bounds.min;
  return sumOf({Term{1, {std::make_shared<const Atom>(std::move(atom))}}});
}

const Atom* soleAtom(const Dim& dim, Atom::Kind kind) {
  if (dim.isKnown() || dim.expression()->terms.size() != 1) return nullptr;
  const Term& term = dim.expression()->terms.front();
  if (term.coefficient != 1 || term.factors.size() != 1) return nullptr;
  return term.factors.front()->kind == kind ? term.factors.front().get() : nullptr;
}

std::optional<int64_t> evaluateDim(const Dim& dim, std::span<const BoundAtom> bound) {
  if (dim.isKnown()) return dim.value();
  int64_t sum = 0;
  for (const Term& term : dim.expression()->terms) {
    int64_t product = term.coefficient;
    for (const auto& atom : term.factors) {
      const std::optional<int64_t> factor = evaluateAtom(*atom, bound);
      if (!factor) return std::nullopt;
      product = checkedMultiply(product, *factor);
    }
    sum = checkedAdd(sum, product);
  }
  return sum;
}

uint64_t hashOf(const Dim& dim) {
  if (dim.isKnown()) return static_cast<uint64_t>(dim.value());
  uint64_t hash = 1;
  const auto mix = [&](uint64_t value) { hash = (hash ^ value) * 0x100000001B3 + (hash >> 32); };
  for (const Term& term : dim.expression()->terms) {
    mix(static_cast<uint64_t>(term.coefficient));
    for (const auto& atom : term.factors) {
      for (const uint64_t part :
           {static_cast<uint64_t>(atom->kind), atom->serial, hashOf(atom->left),
            hashOf(atom->right), uint64_t{std::hash<std::string>()(atom->name)}}) {
        mix(part);
      }
    }
  }
  return hash;
}

void appendExpression(std::string& out, const Expression& expression) {
  const bool standsAlone =
      expression.size == 1 && expression.terms.size() == 1 && expression.terms[0].coefficient == 1;
  for (const Term& term : expression.terms) {
    if (term.coefficient > 0 && &term != &expression.terms.front()) out += '+';
    if (term.factors.empty()) {
      appendText(out, term.coefficient);
    } else if (term.coefficient != 1) {
      out += term.coefficient == -1 ? "-" : text(term.coefficient, "*");
    }
    for (size_t i = 0; i < term.factors.size(); ++i) {
      if (i > 0) out += '*';
      appendAtom(out, *term.factors[i], standsAlone);
    }
  }
}

}  // namespace stridewise
