#pragma once

#include <memory>

#include "graph/run/graph.h"
#include "onnx/format/files.h"
#include "onnx/format/unsupported.h"

namespace stridewise::onnx {

/// All that a model needs and we lack, with what could be read of it.
class UnsupportedModel : public Unsupported {
 public:
  UnsupportedModel(std::vector<std::string> features, ModelDescription description)
      : Unsupported(std::move(features)),
        description_(std::make_shared<ModelDescription>(std::move(description))) {}

  const ModelDescription& description() const { return *description_; }

 private:
  std::shared_ptr<const ModelDescription> description_;
};

/// Reads an ONNX model. Throws `UnsupportedModel`, a `Model` error if it is malformed, and a
/// `Memory` error past a limit.
Model importModel(Files& files);

/// The same, made ready to run. A model whose types contradict each other is malformed too.
Graph loadModel(Files& files, bool optimize = true);

}  // namespace stridewise::onnx
