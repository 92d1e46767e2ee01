#include "onnx/import/adapter.h"

namespace stridewise::onnx {
namespace {

/// The latest row that is no later than `opset`.
const Adapter* adapterAt(std::string_view domain, std::string_view opType, int64_t opset) {
  const Adapter* found = nullptr;
  for (const AdapterTable& table : adapterTables()) {
    if (table.domain != domain) continue;
    for (const Adapter& adapter : table.rows) {
      if (adapter.opType == opType && (!domain.empty() || adapter.since <= opset)) found = &adapter;
    }
  }
  return found;
}

}  // namespace

bool hasAdapter(std::string_view domain, std::string_view opType) {
  return adapterAt(domain, opType, kLatestOpset) != nullptr;
}

const Adapter& findAdapter(std::string_view domain, std::string_view opType, int64_t opset) {
  if (const Adapter* found = adapterAt(domain, opType, opset)) return *found;
  if (hasAdapter(domain, opType)) unsupported("operator ", opType, " in opset ", opset);
  unsupported("operator ", qualifiedName(domain, opType));
}

std::string qualifiedName(std::string_view domain, std::string_view opType) {
  return domain.empty() ? text(opType) : text(domain, '.', opType);
}

}  // namespace stridewise::onnx
