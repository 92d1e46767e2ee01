#include "ops/matmul/einsum.h"

#include <bitset>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/core/eager.h"
#include "ops/elementwise/elementwise.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/einsum_equation.h"
#include "ops/matmul/matmul.h"
#include "ops/matmul/matrix_operands.h"
#include "ops/reduce/reduce.h"

namespace stridewise {
namespace {

using EinsumLabels = std::bitset<EinsumEquation::kLabelCount>;

/// A tensor whose axes have distinct labels.
struct EinsumFactor {
  /// A repeated label takes the diagonal, and an axis of size 1 goes, which is how it broadcasts.
  static EinsumFactor of(const Tensor& operand, const std::string& written) {
    Extents shape;
    Extents strides;
    std::string labels;
    for (size_t axis = 0; axis < operand.rank(); ++axis) {
      if (operand.dim(axis) == 1) continue;
      const size_t place = std::min(labels.find(written[axis]), labels.size());
      if (place == labels.size()) {
        labels += written[axis];
        shape.push_back(operand.dim(axis));
        strides.push_back(0);
      }
      strides[place] += operand.stride(axis);
    }
    return {operand.view(shape, strides), labels};
  }

  Index sizeOf(char label) const { return tensor.dim(labels.find(label)); }
  EinsumLabels labelSet() const {
    EinsumLabels set;
    for (const char label : labels) set[static_cast<size_t>(label)] = true;
    return set;
  }
  std::string labelsIn(const EinsumLabels& set) const {
    std::string chosen = labels;
    std::erase_if(chosen, [&](char label) { return !set[static_cast<size_t>(label)]; });
    return chosen;
  }
  /// With its axes in this order. A label that it lacks gets size 1.
  Tensor arranged(const std::string& order) const {
    Extents shape(order.size(), 1);
    Extents strides(order.size(), 0);
    for (size_t axis = 0; axis < labels.size(); ++axis) {
      shape[order.find(labels[axis])] = tensor.dim(axis);
      strides[order.find(labels[axis])] = tensor.stride(axis);
    }
    return tensor.view(shape, strides);
  }
  Tensor asMatrices(const std::string& batch, const std::string& rows,
                    const std::string& columns) const {
    Extents shape;
    for (const char label : batch) shape.push_back(sizeOf(label));
    for (const std::string* merged : {&rows, &columns}) {
      shape.push_back(1);
      for (const char label : *merged) shape.back() *= sizeOf(label);
    }
    return reshaped(arranged(batch + rows + columns), shape);
  }
  void sumAllBut(const EinsumLabels& kept) {
    Ints axes;
    for (const char label : labelsIn(~kept))
      axes.push_back(static_cast<int64_t>(labels.find(label)));
    if (axes.empty()) return;
    tensor = evaluate(Reduce{}, {tensor, Tensor::ofInts(axes)});
    labels = labelsIn(kept);
  }

  Tensor tensor;
  std::string labels;
};

EinsumFactor contractFactors(EinsumFactor a, EinsumFactor b, const EinsumLabels& kept) {
  const EinsumLabels shared = a.labelSet() & b.labelSet();
  a.sumAllBut(kept | shared);
  b.sumAllBut(kept | shared);
  const std::string batch = a.labelsIn(shared & kept);
  const std::string summed = a.labelsIn(~kept);
  const std::string rows = a.labelsIn(~shared);
  const std::string columns = b.labelsIn(~shared);
  const std::string labels = batch + rows + columns;
  checkRank(labels.size());
  if (summed.empty()) {
    return {evaluate(Binary{BinaryKind::Mul}, {a.arranged(labels), b.arranged(labels)}), labels};
  }
  const Tensor product =
      evaluate(MatMul{}, {a.asMatrices(batch, rows, summed), b.asMatrices(batch, summed, columns)});
  Extents shape;
  for (const char label : batch + rows) shape.push_back(a.sizeOf(label));
  for (const char label : columns) shape.push_back(b.sizeOf(label));
  return {reshaped(product, shape), labels};
}

/// Replaces the two factors whose product is smallest by that product.
void contractCheapestPair(std::vector<EinsumFactor>& factors, const EinsumLabels& output) {
  // The labels that occur at least once, twice and three times.
  EinsumLabels once = output;
  EinsumLabels twice;
  EinsumLabels thrice;
  for (const EinsumFactor& factor : factors) {
    thrice |= twice & factor.labelSet();
    twice |= once & factor.labelSet();
    once |= factor.labelSet();
  }
  const auto keptBy = [&](size_t i, size_t j) {
    return thrice | (twice & ~(factors[i].labelSet() & factors[j].labelSet()));
  };
  std::pair<size_t, size_t> best{0, 1};
  double leastSize = std::numeric_limits<double>::infinity();
  for (size_t j = 1; j < factors.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      const EinsumLabels kept = keptBy(i, j);
      double size = 1;
      for (const char label : factors[i].labelsIn(kept))
        size *= static_cast<double>(factors[i].sizeOf(label));
      for (const char label : factors[j].labelsIn(kept & ~factors[i].labelSet()))
        size *= static_cast<double>(factors[j].sizeOf(label));
      if (size >= leastSize) continue;
      leastSize = size;
      best = {i, j};
    }
  }
  const auto [i, j] = best;
  factors[i] = contractFactors(factors[i], factors[j], keptBy(i, j));
  factors.erase(factors.begin() + static_cast<Index>(j));
}

}  // namespace

Types Einsum::infer(Operands in) const {
  DType dtype = in[0].dtype;
  std::vector<std::optional<size_t>> ranks;
  for (size_t i = 0; i < in.size(); ++i) {
    dtype = promote(dtype, in[i].dtype);
    ranks.push_back(in[i].ranked ? std::optional(in[i].rank()) : std::nullopt);
  }
  if (dtype == DType::Bool)
    fail(ErrorCode::DType, "bool is not supported; cast it to a number first");
  const std::optional<EinsumEquation> parsed = EinsumEquation::parse(equation, ranks);
  if (!parsed) return {Type::unranked(dtype)};

  Dims sizes(EinsumEquation::kLabelCount, 1);
  for (size_t i = 0; i < in.size(); ++i) {
    const std::string& labels = parsed->inputs[i];
    const Type operand = in[i].ranked ? Type(in[i]) : Type::ofRank(dtype, labels.size());
    for (size_t axis = 0; axis < labels.size(); ++axis) {
      Dim& size = sizes[static_cast<size_t>(labels[axis])];
      const Dim& diagonal = operand.dims[labels.find(labels[axis])];
      const std::optional<Dim> both = broadcastDim(size, operand.dims[axis]);
      if (!both || !mergeDim(diagonal, operand.dims[axis])) {
        fail(ErrorCode::Shape, "axis ", axis, " of operand ", i, " has size ", operand.dims[axis],
             ", but another with its label has ", both ? diagonal : size);
      }
      size = *both;
    }
  }
  Type result{dtype, {}};
  for (const char label : parsed->output) result.dims.push_back(sizes[static_cast<size_t>(label)]);
  return {result};
}

void Einsum::run(Inputs in, Outputs& out) const {
  std::vector<std::optional<size_t>> ranks;
  for (size_t i = 0; i < in.size(); ++i) {
    if (in[i].size() == 0) {
      out.set(0, Tensor::zeros(out.dtype(), out.shape()));
      return;
    }
    ranks.emplace_back(in[i].rank());
  }
  const EinsumEquation parsed = EinsumEquation::parse(equation, ranks).value();
  std::vector<EinsumFactor> factors;
  factors.reserve(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    factors.push_back(
        EinsumFactor::of(kernels::converted(in[i], productDType(out.dtype())), parsed.inputs[i]));
  }
  const EinsumLabels output = EinsumFactor{{}, parsed.output}.labelSet();
  while (factors.size() > 1) contractCheapestPair(factors, output);
  factors[0].sumAllBut(output);
  const Tensor result = kernels::converted(factors[0].arranged(parsed.output), out.dtype());
  // As in NumPy, a mere rearrangement of one operand is a view.
  out.set(0, out.allowsAnyLayout() || in.size() == 1 ? result : kernels::contiguous(result));
}

}  // namespace stridewise
