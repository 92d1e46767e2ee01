#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "shape/dim.h"

// The inside of a symbolic `Dim`: a polynomial in canonical form, so that equal sizes compare
// equal.
namespace stridewise {

/// What a polynomial cannot take apart.
struct Atom {
  /// The last two are `broadcastDim` and `nonZeroOr`, and print only as their bounds.
  enum class Kind : uint8_t { Name, Symbol, FloorDiv, Min, Max, Broadcast, NonZeroOr };

  Kind kind = Kind::Symbol;
  Bounds bounds;
  std::string name;
  uint64_t serial = 0;  ///< Tells symbols without a name apart.
  Dim left;
  Dim right;
};

using Factors = std::vector<std::shared_ptr<const Atom>>;

struct Term {
  int64_t coefficient = 1;
  Factors factors;  ///< Sorted; empty in the constant term.
};

using Terms = std::vector<Term>;

struct Expression {
  Terms terms;  ///< Sorted by factors, the constant last.
  Bounds bounds;
  size_t size = 0;  ///< Atoms at every depth.
  bool named = true;
};

/// A total order; 0 for structurally equal values.
int compareAtoms(const Atom& a, const Atom& b);
int compareDims(const Dim& a, const Dim& b);

Terms termsOf(const Dim& dim);

/// Sums terms in any order, each with sorted factors. Past `kMaxExpressionSize` only the bounds
/// are kept, which bounds the time and the recursion of all work on dimensions.
Dim sumOf(const Terms& terms);

Dim dimOf(Atom atom);

/// The atom that `dim` consists of, if it is one of that kind and nothing more.
const Atom* soleAtom(const Dim& dim, Atom::Kind kind);

/// The size that a run gives to a name or a symbol.
struct BoundAtom {
  const Atom* atom;
  int64_t value;
};

/// Nothing if `dim` has a name or a symbol that is not among those bound.
std::optional<int64_t> evaluateDim(const Dim& dim, std::span<const BoundAtom> bound);

/// Equal for equal values, and seldom otherwise.
uint64_t hashOf(const Dim& dim);

/// Whether a name, such as "past + 1", could be taken for a derived size. Beside others it is
/// quoted.
bool readsAsArithmetic(std::string_view name);

void appendExpression(std::string& out, const Expression& expression);

}  // namespace stridewise
