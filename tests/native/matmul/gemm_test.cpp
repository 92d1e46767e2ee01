#include "kernels/matmul/gemm.h"

#include <algorithm>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "kernels/simd/products.h"

namespace stridewise::kernels {
namespace {

enum class MatrixOrder : std::uint8_t { kRows, kColumns, kSpacedAndReversed };
constexpr std::array kMatrixOrders{MatrixOrder::kRows, MatrixOrder::kColumns,
                                   MatrixOrder::kSpacedAndReversed};

/// Small whole numbers, so that every order of summation gives exactly the same result.
template <class T>
std::vector<T> wholeNumbers(std::mt19937& random, Index count) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % 9) - 4);
  return values;
}

template <class T>
struct OwnedMatrix {
  OwnedMatrix(std::mt19937& random, Index rows, Index columns, MatrixOrder order)
      : values(wholeNumbers<T>(
            random, rows * columns * (order == MatrixOrder::kSpacedAndReversed ? 2 : 1))),
        view{values.data(), rows, columns, columns, 1} {
    if (order == MatrixOrder::kColumns) view = {values.data(), rows, columns, 1, rows};
    if (order == MatrixOrder::kSpacedAndReversed && !values.empty()) {
      view = {&values.back(), rows, columns, -2 * columns, -2};
    }
  }

  std::vector<T> values;
  Matrix<T> view;
};

template <class T>
std::vector<T> naiveMatrixProduct(const Matrix<T>& left, const Matrix<T>& right) {
  std::vector<T> product(left.rows * right.columns);
  for (Index i = 0; i < left.rows; ++i) {
    for (Index j = 0; j < right.columns; ++j) {
      for (Index k = 0; k < left.columns; ++k) {
        product[i * right.columns + j] += *left.at(i, k) * *right.at(k, j);
      }
    }
  }
  return product;
}

template <class T>
void checkMatrixProduct(std::mt19937& random, Index rows, Index depth, Index columns) {
  for (const MatrixOrder leftOrder : kMatrixOrders) {
    for (const MatrixOrder rightOrder : kMatrixOrders) {
      CAPTURE(rows, depth, columns, leftOrder, rightOrder);
      const OwnedMatrix<T> left(random, rows, depth, leftOrder);
      const OwnedMatrix<T> right(random, depth, columns, rightOrder);
      std::vector<T> product(rows * columns, T{77});
      multiplyMatrices(left.view, right.view, {product.data(), columns});
      REQUIRE(product == naiveMatrixProduct(left.view, right.view));
    }
  }
}

TEMPLATE_TEST_CASE("gemm is exact at every size around a tile", "[gemm]", float, double,
                   std::uint32_t, std::uint64_t) {
  std::mt19937 random(1);
  for (const Index rows : {1, 2, 3, 4, 5, 9}) {
    for (const Index depth : {0, 1, 2, 3, 4, 5, 9}) {
      for (const Index columns : {1, 2, 4, 7, 8, 9, 12, 15, 16, 17, 24, 33}) {
        checkMatrixProduct<TestType>(random, rows, depth, columns);
      }
    }
  }
}

TEST_CASE("the tile for many registers is exact at every count of rows", "[gemm]") {
  std::mt19937 random(4);
  hasManyRegisters = true;
  for (Index rows = 1; rows <= 12; ++rows) checkMatrixProduct<float>(random, rows, 7, 35);
  hasManyRegisters = false;
}

TEMPLATE_TEST_CASE("gemm is exact across cache blocks", "[gemm]", float, std::uint64_t) {
  std::mt19937 random(2);
  for (const Index past : {-1, 0, 1}) {
    checkMatrixProduct<TestType>(random, kGemmBlockRows + past, 5, 19);
    checkMatrixProduct<TestType>(random, kGemmTallRows + past, 5, 19);
    checkMatrixProduct<TestType>(random, 3, 2 * kGemmBlockDepth + past, 19);
    checkMatrixProduct<TestType>(random, 1, 2048 + past, 19);
  }
}

TEST_CASE("gemm adds the bias and addend once, and clamps last", "[gemm]") {
  std::mt19937 random(3);
  for (const Index depth : {Index{0}, Index{7}, kGemmBlockDepth + 5}) {
    for (const Index columns : {3, 8, 13, 16, 40}) {
      CAPTURE(depth, columns);
      const Index rows = 7;
      const OwnedMatrix<float> left(random, rows, depth, MatrixOrder::kRows);
      const OwnedMatrix<float> right(random, depth, columns, MatrixOrder::kColumns);
      const auto bias = wholeNumbers<float>(random, columns);
      const auto addend = wholeNumbers<float>(random, rows * columns);
      std::vector<float> packed(panelCount<float>(columns) * kPanelWidth<float> * depth);
      MatrixPanels<float>(right.view).packInto(packed.data());

      std::vector<float> actual(rows * columns);
      multiplyPanels<float>(left.view, PackedPanels<float>(packed.data(), depth, columns),
                            {actual.data(), columns, bias.data(), addend.data(), {-3, 40}});

      auto expected = naiveMatrixProduct(left.view, right.view);
      for (Index i = 0; i < rows * columns; ++i) {
        expected[i] = std::clamp(expected[i] + bias[i % columns] + addend[i], -3.0F, 40.0F);
      }
      REQUIRE(actual == expected);
    }
  }
}

TEST_CASE("gemm's clamp lets NaN through", "[gemm]") {
  const std::array left{std::nanf(""), 2.0F};
  const std::array right{5.0F};
  std::array<float, 2> out{};
  multiplyMatrices<float>({left.data(), 2, 1, 1, 1}, {right.data(), 1, 1, 1, 1},
                          {out.data(), 1, nullptr, nullptr, {0, 6}});
  CHECK(std::isnan(out[0]));
  CHECK(out[1] == 6);
}

}  // namespace
}  // namespace stridewise::kernels
