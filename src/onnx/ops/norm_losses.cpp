#include "onnx/import/adapter.h"
#include "onnx/import/primitives.h"
#include "ops/indexing/gather.h"
#include "ops/norm/normalization.h"

namespace stridewise::onnx {
namespace {

using kernels::Reduction;

/// The negative log-likelihood of the labels in input 1, under the class weights in input 2.
struct LikelihoodLoss {
  enum class Total : uint8_t { Mean, Sum, None };

  explicit LikelihoodLoss(OnnxNode& node)
      : total(node.choose<Total>("reduction", {"mean", "sum", "none"})),
        ignored(node.find<int64_t>("ignore_index")) {}

  /// For log-probabilities of shape [N, classes, ...].
  Wire of(Wire logs) const {
    Expander& e = *logs.expander;
    prim::requireChannels(logs);
    const Wire given = e.input(1);
    const Wire counts =
        ignored ? prim::binary(BinaryKind::NotEqual, given, e.constant(Tensor::scalar(*ignored)))
                : Wire();
    const auto counted = [&](Wire x) { return counts ? prim::where(counts, x, 0) : x; };
    const Wire labels = counted(given);
    const Wire places = prim::reshape(labels, {e.length(logs, 0), e.ints({1}), e.shape(logs, 2)});
    const Wire picked = prim::squeeze(e(GatherElements{1}, {logs, places}), {1});
    const Wire weights =
        e.input(2) ? e(Gather{}, {e.input(2), labels}) : prim::filled(e.shape(labels), 1, logs);
    const Wire losses = counted(prim::unary(UnaryKind::Neg, picked * weights));
    if (total == Total::None) return losses;
    const Wire sum = prim::reduce(Reduction::Sum, losses, {}, false);
    return total == Total::Sum ? sum
                               : sum / prim::reduce(Reduction::Sum, counted(weights), {}, false);
  }

  Total total;
  std::optional<int64_t> ignored;
};

void lowerLikelihoodLoss(OnnxNode& node) {
  node.expand([loss = LikelihoodLoss(node)](Expander& e) { e.output(loss.of(e.input(0))); });
}

void lowerCrossEntropyLoss(OnnxNode& node) {
  node.expand([loss = LikelihoodLoss(node)](Expander& e) {
    const Wire logs = e(Softmax{.axis = 1, .log = true}, {e.input(0)});
    e.output(0, loss.of(logs));
    e.output(1, logs);
  });
}

constexpr auto kLossAdapters = std::to_array<Adapter>({
    {"NegativeLogLikelihoodLoss", 12, {2, 3}, 1, lowerLikelihoodLoss},
    {"SoftmaxCrossEntropyLoss", 12, {2, 3}, {1, 2}, lowerCrossEntropyLoss},
});

}  // namespace

Adapters lossAdapters() { return kLossAdapters; }

}  // namespace stridewise::onnx
