#include "onnx/import/adapter.h"

namespace stridewise::onnx {

// One table for each file of this folder. An operator's rows are adjacent, oldest first.
Adapters castAdapters();
Adapters constantsAdapters();
Adapters controlAdapters();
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

std::span<const Adapters> adapterTables() {
  // clang-format off
  static const std::array kTables{
      castAdapters(),
      constantsAdapters(),
      controlAdapters(),
      convAdapters(),
      elementwiseAdapters(),
      imageAdapters(),
      indexingAdapters(),
      layoutAdapters(),
      matmulAdapters(),
      normAdapters(),
      quantizedAdapters(),
      recurrentAdapters(),
      reduceAdapters(),
      sortAdapters(),
  };
  // clang-format on
  return kTables;
}

}  // namespace stridewise::onnx
