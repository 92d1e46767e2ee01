#include "ops/containers/optional.h"

#include "tensor/container.h"

namespace stridewise {

std::string_view Optional::name() const {
  return std::array{"Optional", "OptionalHasElement",
                    "OptionalGetElement"}[static_cast<size_t>(way)];
}

Types Optional::infer(Operands in) const {
  if (way == Way::HasElement) return {Type{DType::Bool, {}}};
  Type type = way == Way::GetElement || in.has(0) ? Type(in[0]) : Type{dtype, {}, false, sequence};
  type.optional = way == Way::Wrap;
  return {type};
}

void Optional::run(Inputs in, Outputs& out) const {
  const bool isPresent = in.has(0) && !isAbsent(in[0]);
  if (way == Way::HasElement) {
    out.set(0, Tensor::scalar(isPresent ? Bool8::True : Bool8::False));
    return;
  }
  if (way == Way::GetElement && !isPresent) fail(ErrorCode::Value, "the optional has no value");
  out.set(0, isPresent ? in[0] : absentValue());
}

}  // namespace stridewise
