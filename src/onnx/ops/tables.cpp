#include "onnx/import/adapter.h"

namespace stridewise::onnx {

// One table for each file of this folder and of microsoft/. An operator's rows are adjacent, oldest
// first.
Adapters castAdapters();
Adapters constantsAdapters();
Adapters containersAdapters();
Adapters controlAdapters();
Adapters dropoutAdapters();
Adapters convAdapters();
Adapters elementwiseAdapters();
Adapters imageAdapters();
Adapters indexingAdapters();
Adapters layoutAdapters();
Adapters matmulAdapters();
Adapters normAdapters();
Adapters quantizedAdapters();
Adapters recurrentAdapters();
Adapters reduceAdapters();
Adapters sortAdapters();

std::span<const AdapterTable> adapterTables() {
  // clang-format off
  static const AdapterTable kTables[]{
      {castAdapters()},
      {constantsAdapters()},
      {containersAdapters()},
      {controlAdapters()},
      {dropoutAdapters()},
      {convAdapters()},
      {elementwiseAdapters()},
      {imageAdapters()},
      {indexingAdapters()},
      {layoutAdapters()},
      {matmulAdapters()},
      {normAdapters()},
      {quantizedAdapters()},
      {recurrentAdapters()},
      {reduceAdapters()},
      {sortAdapters()},
  };
  // clang-format on
  return kTables;
}

}  // namespace stridewise::onnx
