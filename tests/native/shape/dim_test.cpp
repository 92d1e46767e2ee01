#include "shape/dim.h"

#include "shape/expression.h"
#include "support/testing.h"

namespace stridewise::testing {
namespace {

int64_t floorQuotient(int64_t value, int64_t divisor) {
  return static_cast<int64_t>(
      std::floor(static_cast<double>(value) / static_cast<double>(divisor)));
}

/// The value of a dimension in the names "m" and "n".
int64_t valueAt(const Dim& dim, int64_t m, int64_t n) {
  int64_t sum = 0;
  for (const Term& term : termsOf(dim)) {
    int64_t value = term.coefficient;
    for (const auto& atom : term.factors) {
      const int64_t left = valueAt(atom->left, m, n);
      const int64_t right = valueAt(atom->right, m, n);
      switch (atom->kind) {
        case Atom::Kind::FloorDiv:
          value *= floorQuotient(left, right);
          break;
        case Atom::Kind::Min:
          value *= std::min(left, right);
          break;
        case Atom::Kind::Max:
          value *= std::max(left, right);
          break;
        default:
          value *= atom->name == "m" ? m : n;
      }
    }
    sum += value;
  }
  return sum;
}

struct Valued {
  Dim dim;
  int64_t value;
};

Valued combineAtRandom(Random& random, const Valued& a, const Valued& b) {
  const int64_t k = random.between(1, 4);
  switch (random.between(0, 6)) {
    case 0:
      return {a.dim + b.dim, a.value + b.value};
    case 1:
      return {a.dim - b.dim, a.value - b.value};
    case 2:
      return {a.dim * b.dim, a.value * b.value};
    case 3:
      return {floorDiv(a.dim, k), floorQuotient(a.value, k)};
    case 4:
      return {ceilDiv(a.dim, k), -floorQuotient(-a.value, k)};
    case 5:
      return {minDim(a.dim, b.dim), std::min(a.value, b.value)};
    default:
      return {maxDim(a.dim, b.dim), std::max(a.value, b.value)};
  }
}

}  // namespace

TEST_CASE("derived dimensions print in one canonical form", "[dim]") {
  const Dim n = Dim::named("n");
  const Dim m = Dim::named("m");
  CHECK(text(n + 1 + n) == "2*n+1");
  CHECK(text((n + 1) * m - m) == "m*n");
  CHECK(text(Dim(3) - n) == "-n+3");
  CHECK(text(ceilDiv(ceilDiv(n, 2), 2)) == "floor((n+3)/4)");
  CHECK(text(floorDiv(n * 4 + 3, 2)) == "2*n+1");
  CHECK(text(minDim(512, n)) == "min(n,512)");
  CHECK(text(Dim::bounded(1, 8) * 2) == "2..16");
  CHECK(text(Dim::unknown()) == "?");
  CHECK(exactDiv(n * m * 6, m * 3) == n * 2);
  CHECK_FALSE(exactDiv(n * 3, 2));
}

TEST_CASE("merging and broadcasting keep what is known", "[dim]") {
  const Dim n = Dim::named("n");
  const auto printed = [](const std::optional<Dim>& dim) { return dim ? text(*dim) : "none"; };
  CHECK(printed(mergeDim(Dim::unknown(), 5)) == "5");
  CHECK(printed(mergeDim(Dim::unknown(), n)) == "n");
  CHECK(printed(mergeDim(Dim::bounded(1, 8), Dim::bounded(4, 20))) == "4..8");
  CHECK(printed(mergeDim(Dim::bounded(1, 3), Dim::bounded(4, 20))) == "none");
  CHECK(printed(mergeDim(n, n + 1)) == "none");
  CHECK(printed(broadcastDim(n, 5)) == "5");
  CHECK(printed(broadcastDim(n, Dim::named("m"))) == "?");
  CHECK(printed(broadcastDim(minDim(n, 512), n)) == "n");
  CHECK(printed(broadcastDim(2, 3)) == "none");
}

TEST_CASE("symbolic arithmetic agrees with numbers", "[dim]") {
  Random random(11);
  for (int round = 0; round < 500; ++round) {
    const int64_t m = random.between(0, 9);
    const int64_t n = random.between(0, 9);
    const int64_t k = random.between(-3, 5);
    std::vector<Valued> pool{{Dim::named("m"), m}, {Dim::named("n"), n}, {k, k}};
    for (int step = 0; step < 4; ++step) {
      const Valued a = random.pick(pool);
      const Valued b = random.pick(pool);
      const Valued c = combineAtRandom(random, a, b);
      INFO(text(c.dim, " at m = ", m, ", n = ", n));
      REQUIRE(c.dim.bounds().contains(c.value));
      REQUIRE(valueAt(c.dim, m, n) == c.value);
      REQUIRE((!alwaysLess(a.dim, c.dim) || a.value < c.value));
      REQUIRE((!alwaysAtMost(c.dim, b.dim) || c.value <= b.value));
      pool.push_back(c);
    }
  }
}

TEST_CASE("exact division knows multiples of a sum, and signs", "[dim]") {
  const Dim n = Dim::named("n");
  CHECK(exactDiv(n * 6 + 3, n * 2 + 1) == Dim(3));
  CHECK(exactDiv(n * 6 + 4, n * 2 + 1) == std::nullopt);
  CHECK(exactDiv(n * 2, -1) == n * -2);
}

TEST_CASE("a size that overflows is an error", "[dim]") {
  CHECK(errorOf([] { Dim(INT64_MAX) + 1; }).ends_with("overflows"));
  CHECK(errorOf([] { exactDiv(Dim::named("n") + INT64_MIN, -1); }).ends_with("overflows"));
}

TEST_CASE("an expression cannot grow without end", "[dim]") {
  Dim size = Dim::named("n");
  for (int i = 0; i < 200; ++i) size = maxDim(size, floorDiv(size, 3) + Dim::named(text("m", i)));
  CHECK(size.expression()->size <= kMaxExpressionSize);
  CHECK(size.bounds().min == 0);
  CHECK(errorOf([] { Dim(int64_t{1} << 62) * 4; }).starts_with("memory: "));
}

}  // namespace stridewise::testing
