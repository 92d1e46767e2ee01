#include "ops/attention/attention.h"

#include <cmath>

#include "ops/attention/rotary.h"
#include "support/testing.h"
#include "support/threads.h"

namespace stridewise::testing {
namespace {

/// Inputs of rank 4 but for the lists, with every optional one present.
struct AttentionProblem {
  Tensor queries, keys, values, mask, visible, kept, offsets, lengths, sinks;
};

Tensor naiveAttention(const kernels::AttentionRules& rules, const AttentionProblem& in) {
  const auto at = [](const Tensor& tensor, const Extents& coordinate) {
    return tensor.element<double>(positionOf(tensor.shape(), coordinate));
  };
  const Extents rows{in.queries.dim(0), in.queries.dim(1), in.queries.dim(2)};
  std::vector<double> results;
  forEachCoordinate(rows, [&](const Extents& row) {
    const Index shared = row[1] / (rows[1] / in.keys.dim(1));
    const Index end =
        std::min(in.lengths.element<Index>(row[0]), in.offsets.element<Index>(row[0]) + row[2] + 1);
    std::vector<double> sums(static_cast<size_t>(in.values.dim(3)));
    double total = std::exp(in.sinks.element<double>(row[1]));
    for (Index key = rules.window > 0 ? std::max<Index>(end - rules.window, 0) : 0; key < end;
         ++key) {
      double score = 0;
      for (Index i = 0; i < in.keys.dim(2); ++i) {
        score += rules.scale * at(in.queries, {row[0], row[1], row[2], i}) *
                 at(in.keys, {row[0], shared, i, key});
      }
      if (rules.softCap > 0) score = rules.softCap * std::tanh(score / rules.softCap);
      const double mask = at(in.mask, {row[0], 0, row[2], key});
      const bool isVisible = at(in.visible, {0, row[1], row[2], key}) != 0;
      const double weight =
          std::exp(isVisible ? score + mask : rules.fill + (rules.fillsLast ? 0 : mask));
      total += weight;
      for (size_t i = 0; i < sums.size() && at(in.kept, {0, 0, 0, key}) != 0; ++i) {
        sums[i] += weight * at(in.values, {row[0], shared, key, static_cast<Index>(i)});
      }
    }
    for (const double sum : sums) results.push_back(sum / total);
  });
  return tensorOf(DType::Float32, {rows[0], rows[1], rows[2], in.values.dim(3)}, results);
}

TEST_CASE("attention agrees with its formula, on any number of threads", "[attention]") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Index batch = random.between(1, 2);
    const Index shared = random.between(1, 2);
    const Index heads = shared * random.between(1, 3);
    const Index queries = random.pick(std::array{1, 1, 2, 9, 33});
    const Index keys = trial == 0 ? 389 : random.pick(std::array{0, 1, 5, 16, 17, 35});
    const Index depth = random.pick(std::array{0, 3, 8, 8, 16});
    const Index columns = random.pick(std::array{1, 8, 17, 40, 40});
    const auto floats = [&](const Extents& shape) {
      const Tensor values = random.tensor(DType::Float32, shape, -1, 1);
      return trial % 2 == 0 ? values : random.relayout(values);
    };
    const Attention op{{.scale = 0.5F,
                        .softCap = random.chance() ? 0.8F : 0,
                        .fill = random.chance() ? -2 : -3e38F,
                        .fillsLast = random.chance(),
                        .window = random.chance() ? random.between(1, 20) : 0},
                       true};
    const AttentionProblem in{
        floats({batch, heads, queries, depth}),
        floats({batch, shared, keys, depth}).permuted({0, 1, 3, 2}),
        floats({batch, shared, keys, columns}),
        floats({batch, 1, queries, keys}),
        random.tensor(DType::Bool, {1, heads, queries, keys}),
        random.tensor(DType::Bool, {1, 1, 1, keys}),
        random.tensor(DType::Int64, {batch}, -2, 2.0 * keys),
        Tensor::ofInts({random.between(keys / 2, keys), keys}).narrowed(0, 0, batch),
        floats({heads})};
    const auto run = [&] {
      return evaluate(op, {in.queries, in.keys, in.values, in.mask, in.visible, in.kept, in.offsets,
                           in.lengths, in.sinks});
    };
    CAPTURE(trial);
    const Tensor alone = run();
    REQUIRE(difference(alone, naiveAttention(op.rules, in), 1e-5) == "");
    const SharedByThreads threads(3);
    REQUIRE(difference(run(), alone) == "");
  }
}

TEST_CASE("a rotary embedding turns each pair", "[attention]") {
  Random random(2);
  for (Index pairs = 1; pairs <= 9; ++pairs) {
    for (const bool interleaved : {false, true}) {
      const Index depth = 2 * pairs + random.between(0, 2);
      const Tensor x = random.relayout(random.tensor(DType::Float32, {2, 2, 3, depth}, -1, 1));
      const Tensor cosines = random.relayout(random.tensor(DType::Float32, {7, pairs}, -1, 1));
      const Tensor sines = random.tensor(DType::Float32, {7, pairs}, -1, 1);
      std::vector<double> expected = valuesOf(x);
      forEachCoordinate({2, 2, 3, pairs}, [&](const Extents& at) {
        const Index first =
            positionOf(x.shape(), {at[0], at[1], at[2], at[3] * (interleaved ? 2 : 1)});
        const Index second = first + (interleaved ? 1 : pairs);
        const Index angle = (4 * at[0] + at[2]) * pairs + at[3];
        const auto turn = [&](Index a, Index b, double sign) {
          expected[a] = x.element<double>(a) * cosines.element<double>(angle) +
                        sign * x.element<double>(b) * sines.element<double>(angle);
        };
        turn(first, second, -1);
        turn(second, first, 1);
      });
      CAPTURE(pairs, interleaved);
      CHECK(difference(evaluate(RotaryEmbedding{interleaved, 2 * pairs},
                                {x, cosines, sines, Tensor::ofInts({0, 4})}),
                       tensorOf(DType::Float32, x.shape(), expected), 1e-6) == "");
    }
  }
}

}  // namespace
}  // namespace stridewise::testing
