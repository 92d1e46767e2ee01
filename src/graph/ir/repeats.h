#pragma once

#include <string>
#include <unordered_map>

#include "graph/ir/builder.h"

namespace stridewise {

/// Finds nodes that compute what an earlier one has.
class Repeats {
 public:
  /// The outputs of such a node if there is one; otherwise it commits this one.
  ValueIds findOrCommit(Builder& builder, Builder::Checked node);

 private:
  std::unordered_map<std::string, ValueIds> byOperation_;
  std::unordered_map<std::string, ValueIds> byContents_;
};

}  // namespace stridewise
