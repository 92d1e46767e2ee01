#include "onnx/import/adapter.h"

namespace stridewise::onnx {

// One table for each file of this folder and of microsoft/. An operator's rows are adjacent, oldest
// first.
Adapters attentionAdapters();
Adapters castAdapters();
Adapters constantsAdapters();
Adapters containersAdapters();
Adapters controlAdapters();
Adapters dropoutAdapters();
Adapters convAdapters();
Adapters patchAdapters();
Adapters elementwiseAdapters();
Adapters activationAdapters();
Adapters imageAdapters();
Adapters indexingAdapters();
Adapters layoutAdapters();
Adapters layoutFormulaAdapters();
Adapters matmulAdapters();
Adapters algebraAdapters();
Adapters microsoftBlockAdapters();
Adapters microsoftMatmulAdapters();
Adapters microsoftQuantizedAdapters();
Adapters normAdapters();
Adapters lossAdapters();
Adapters quantizedAdapters();
Adapters randomAdapters();
Adapters recurrentAdapters();
Adapters reduceAdapters();
Adapters signalAdapters();
Adapters sortAdapters();
Adapters microsoftAttentionAdapters();
Adapters microsoftElementwiseAdapters();
Adapters microsoftNormAdapters();
Adapters microsoftRecurrentAdapters();

std::span<const AdapterTable> adapterTables() {
  // clang-format off
  static const AdapterTable kTables[]{
      {attentionAdapters()},
      {castAdapters()},
      {constantsAdapters()},
      {containersAdapters()},
      {controlAdapters()},
      {dropoutAdapters()},
      {convAdapters()},
      {patchAdapters()},
      {elementwiseAdapters()},
      {activationAdapters()},
      {imageAdapters()},
      {indexingAdapters()},
      {layoutAdapters()},
      {layoutFormulaAdapters()},
      {matmulAdapters()},
      {algebraAdapters()},
      {microsoftBlockAdapters(), kMicrosoft},
      {microsoftMatmulAdapters(), kMicrosoft},
      {microsoftQuantizedAdapters(), kMicrosoft},
      {normAdapters()},
      {lossAdapters()},
      {quantizedAdapters()},
      {randomAdapters()},
      {recurrentAdapters()},
      {reduceAdapters()},
      {signalAdapters()},
      {sortAdapters()},
      {microsoftAttentionAdapters(), kMicrosoft},
      {microsoftElementwiseAdapters(), kMicrosoft},
      {microsoftNormAdapters(), kMicrosoft},
      {microsoftRecurrentAdapters(), kMicrosoft},
  };
  // clang-format on
  return kTables;
}

}  // namespace stridewise::onnx
