#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

/// An input or an output as a file declares it. It has no type if that is missing or unsupported.
struct Port {
  std::string name;
  std::optional<Type> type;
};

/// What a file says that no run needs.
struct ModelDescription {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<std::pair<std::string, std::string>> metadata;
  std::string producer;
};

/// A program, with the rules by which it is fed.
struct Model {
  Model(Program source = {}) : program(std::move(source)) {}

  Program program;
  /// As in ONNX Runtime, the names of sizes are only labels, a scalar may be fed with axes of size
  /// 1, and float16 is computed in float32.
  bool followsOnnx = false;
  /// Equal names must be equal sizes even so, as in a traced graph that calls a model.
  bool enforcesNames = false;
  /// What the last inputs are unless they are fed. One that nothing reads has a null tensor.
  std::vector<Tensor> defaults;
  ModelDescription description;
};

}  // namespace stridewise
