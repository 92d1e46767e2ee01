#pragma once

#include "ops/containers/sequence.h"

namespace stridewise {

/// Works on a value that may be absent. One that cannot be counts as present.
struct Optional {
  enum class Way : uint8_t {
    Wrap,  ///< With no input it gives an absent value, of `dtype` and `sequence`.
    HasElement,
    GetElement,
  };

  static constexpr OpTraits kTraits = kContainerTraits;
  Way way = Way::Wrap;
  DType dtype = DType::Float32;
  Sequence sequence = Sequence::No;

  auto attributes() { return std::tie(way, dtype, sequence); }
  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
