#include "onnx/ops/recurrent.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/checked.h"
#include "onnx/import/adapter.h"
#include "ops/matmul/prepack.h"
#include "ops/recurrent/recurrent.h"

namespace stridewise::onnx {
namespace {

using kernels::Cell;
using kernels::CellActivation;

struct ActivationSpelling {
  std::string_view name;
  CellActivation defaults;
  /// 1 if it takes an alpha, 2 if also a beta.
  int parameters = 0;
};

constexpr auto kActivationSpellings = std::to_array<ActivationSpelling>({
    {"sigmoid", {CellActivation::Kind::Sigmoid}},
    {"tanh", {CellActivation::Kind::Tanh}},
    {"relu", {CellActivation::Kind::Relu}},
    {"softplus", {CellActivation::Kind::Softplus}},
    {"softsign", {CellActivation::Kind::Softsign}},
    {"leakyrelu", {CellActivation::Kind::LeakyRelu, 0.01F}, 1},
    {"thresholdedrelu", {CellActivation::Kind::ThresholdedRelu, 1}, 1},
    {"elu", {CellActivation::Kind::Elu, 1}, 1},
    {"hardsigmoid", {CellActivation::Kind::HardSigmoid, 0.2F, 0.5F}, 2},
    {"affine", {CellActivation::Kind::Affine, 1, 0}, 2},
    {"scaledtanh", {CellActivation::Kind::ScaledTanh, 1, 1}, 2},
});

/// Exporters differ in the case of these names.
const ActivationSpelling& findActivation(const OnnxNode& node, std::string_view name) {
  for (const ActivationSpelling& spelling : kActivationSpellings) {
    if (std::ranges::equal(name, spelling.name, {},
                           [](unsigned char letter) { return std::tolower(letter); })) {
      return spelling;
    }
  }
  node.refuseAttribute("activations", text("= ", name));
  return kActivationSpellings[0];
}

/// Each function in turn takes the next alpha and beta, if it has a use for them.
void readActivations(OnnxNode& node, Recurrent& layer) {
  const auto names = node.get<std::vector<std::string_view>>("activations", {});
  const auto alphas = node.get<std::vector<float>>("activation_alpha", {});
  const auto betas = node.get<std::vector<float>>("activation_beta", {});
  const size_t each = static_cast<size_t>(layer.firstCell.kind) + 1;
  const size_t needed = layer.direction == Recurrent::Direction::Bidirectional ? 2 * each : each;
  // An RNN's default has two names whatever the direction, and some exporters write that out.
  if (!names.empty() && names.size() != needed && (each > 1 || names.size() != 2)) {
    node.refuseAttribute("activations", text("without ", each, " for each direction"));
    return;
  }
  auto alpha = alphas.begin();
  auto beta = betas.begin();
  for (size_t i = 0; i < names.size(); ++i) {
    Cell& cell = i < each ? layer.firstCell : layer.secondCell;
    CellActivation& slot =
        *std::array{&cell.gate, &cell.candidate, &cell.output}[each == 1 ? 1 : i % each];
    const ActivationSpelling& spelling = findActivation(node, names[i]);
    slot = spelling.defaults;
    if (spelling.parameters >= 1 && alpha != alphas.end()) slot.alpha = *alpha++;
    if (spelling.parameters >= 2 && beta != betas.end()) slot.beta = *beta++;
  }
}

void lowerRecurrent(OnnxNode& node) {
  // It says only whether the first output may be omitted.
  if (node.opset() < 7) node.ignore("output_sequence");
  using enum Cell::Kind;
  Recurrent layer = readRecurrent(node, node.opType() == "RNN"   ? Rnn
                                        : node.opType() == "GRU" ? Gru
                                                                 : Lstm);
  layer.batchFirst = node.opset() >= 14 && node.get<bool>("layout", false);
  becomeRecurrent(node, layer, node.inputs());
}

constexpr auto kRecurrentAdapters = std::to_array<Adapter>({
    {"GRU", 1, {3, 6}, {0, 2}, lowerRecurrent},
    {"LSTM", 1, {3, 8}, {0, 3}, lowerRecurrent},
    {"RNN", 1, {3, 6}, {0, 2}, lowerRecurrent},
});

}  // namespace

Recurrent readRecurrent(OnnxNode& node, Cell::Kind kind) {
  Recurrent layer{
      node.choose<Recurrent::Direction>("direction", {"forward", "reverse", "bidirectional"}),
      node.find<int64_t>("hidden_size")};
  Cell& cell = layer.firstCell;
  cell.kind = kind;
  cell.clip = node.get<float>("clip", cell.clip);
  cell.couplesGates = kind == Cell::Kind::Lstm && node.get<bool>("input_forget", false);
  cell.resetsProduct = kind == Cell::Kind::Gru && node.get<bool>("linear_before_reset", false);
  layer.secondCell = cell;
  readActivations(node, layer);
  return layer;
}

void becomeRecurrent(OnnxNode& node, Recurrent layer, ValueIds inputs) {
  if (layer.hiddenSize) {
    layer.isPacked = true;
    const PackGates packer{checkedMultiply(*layer.hiddenSize, layer.firstCell.blocks())};
    for (const size_t i : {Recurrent::kWeights, Recurrent::kRecurrence}) {
      inputs[i] = node.emit(Prepack{packer}, {inputs[i]});
    }
  }
  node.become(layer, inputs);
}

Adapters recurrentAdapters() { return kRecurrentAdapters; }

}  // namespace stridewise::onnx
