#include <algorithm>
#include <array>
#include <cctype>

#include "onnx/import/adapter.h"
#include "ops/recurrent/lstm.h"

namespace stridewise::onnx {
namespace {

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
void readActivations(OnnxNode& node, Lstm& lstm) {
  const auto names = node.get<std::vector<std::string_view>>("activations", {});
  const auto alphas = node.get<std::vector<float>>("activation_alpha", {});
  const auto betas = node.get<std::vector<float>>("activation_beta", {});
  if (!names.empty() &&
      names.size() != (lstm.direction == Lstm::Direction::Bidirectional ? 6 : 3)) {
    node.refuseAttribute("activations", "without three functions for each direction");
    return;
  }
  const std::array slots{&lstm.firstCell.gate,       &lstm.firstCell.candidate,
                         &lstm.firstCell.output,     &lstm.secondCell.gate,
                         &lstm.secondCell.candidate, &lstm.secondCell.output};
  auto alpha = alphas.begin();
  auto beta = betas.begin();
  for (size_t i = 0; i < names.size(); ++i) {
    const ActivationSpelling& spelling = findActivation(node, names[i]);
    *slots[i] = spelling.defaults;
    if (spelling.parameters >= 1 && alpha != alphas.end()) slots[i]->alpha = *alpha++;
    if (spelling.parameters >= 2 && beta != betas.end()) slots[i]->beta = *beta++;
  }
}

void lowerLstm(OnnxNode& node) {
  // It says only whether the first output may be omitted.
  if (node.opset() < 7) node.ignore("output_sequence");
  Lstm lstm{node.choose<Lstm::Direction>("direction", {"forward", "reverse", "bidirectional"}),
            node.find<int64_t>("hidden_size"),
            node.opset() >= 14 && node.get<bool>("layout", false)};
  lstm.firstCell.clip = node.get<float>("clip", lstm.firstCell.clip);
  lstm.firstCell.couplesGates = node.get<bool>("input_forget", false);
  lstm.secondCell = lstm.firstCell;
  readActivations(node, lstm);
  node.become(lstm);
}

constexpr auto kRecurrentAdapters = std::to_array<Adapter>({
    {"LSTM", 1, {3, 8}, {0, 3}, lowerLstm},
});

}  // namespace

Adapters recurrentAdapters() { return kRecurrentAdapters; }

}  // namespace stridewise::onnx
