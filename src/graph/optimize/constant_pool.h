#pragma once

#include <string>
#include <unordered_map>

#include "graph/ir/program.h"

namespace stridewise {

/// Makes large constants with equal bytes share their storage. Each branch of an If folds and packs
/// the weights that it captures for itself, so they would otherwise exist once per branch.
class ConstantPool {
 public:
  void share(Program& program);

 private:
  /// By size and a sample of the bytes, so that unequal weights are hardly read.
  std::unordered_map<std::string, Tensor> seen_;
};

}  // namespace stridewise
