#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.h"

namespace stridewise::onnx {

/// A model, or a part of one, needs what we lack. The importer catches this for each part and goes
/// on, so that the one that it throws lists everything.
class Unsupported : public Error {
 public:
  /// Each feature starts with its kind: "operator Loop", "attribute Conv.foo", "dtype string".
  explicit Unsupported(std::vector<std::string> features);

  const std::vector<std::string>& features() const { return *features_; }

 private:
  // Shared, since copying an exception must not throw.
  std::shared_ptr<const std::vector<std::string>> features_;
};

[[noreturn]] void throwUnsupported(std::initializer_list<TextPart> feature);

/// Throws `Unsupported` for one feature: `parts`, printed one after another.
template <class... Parts>
[[noreturn]] void unsupported(const Parts&... parts) {
  throwUnsupported({TextPart(parts)...});
}

}  // namespace stridewise::onnx
