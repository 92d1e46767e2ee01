#include "onnx/import/adapter.h"

namespace stridewise::onnx {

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
