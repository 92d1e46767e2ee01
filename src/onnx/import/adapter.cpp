#include "onnx/import/adapter.h"

#include <array>

namespace stridewise::onnx {

std::span<const Adapters> adapterTables() {
  // clang-format off
  static const std::array kTables{
      basicAdapters(),
      // Indexing and layout
      indexingAdapters(),

      // Reductions and statistics
      reduceAdapters(),

      // Elementwise and vision
      elementwiseAdapters(),
      visionAdapters(),

      // Products
      productAdapters(),
      recurrentAdapters(),
      windowAdapters(),
  };
  // clang-format on
  return kTables;
}

const Adapter& findAdapter(std::string_view opType, int64_t opset) {
  const Adapter* found = nullptr;
  bool known = false;
  for (const Adapters table : adapterTables()) {
    for (const Adapter& adapter : table) {
      if (adapter.opType != opType) continue;
      known = true;
      if (adapter.since <= opset) found = &adapter;
    }
  }
  if (!known) unsupported("operator ", opType);
  if (found == nullptr) unsupported("operator ", opType, " in opset ", opset);
  return *found;
}

}  // namespace stridewise::onnx
