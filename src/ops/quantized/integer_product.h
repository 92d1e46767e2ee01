#pragma once

#include "ops/conv/conv.h"
#include "ops/matmul/prepack.h"

namespace stridewise {

/// A MatMulInteger or a ConvInteger with packed weights. The sums are int32. Given a scale, the
/// result is float32: `clamp((sums + offset) × scale + bias + addend)`. Given a scale and a zero
/// point for the result too, that is quantised.
struct IntegerProduct {
  enum Input : uint8_t {
    kLeft,
    kPanels,  ///< From `packer()`. All the rest are optional.
    kBias,    ///< One value per column.
    kAddend,  ///< Of the result's shape.
    kLeftZeroPoint,
    kRightZeroPoint,  ///< One value, or one per column; likewise the next two.
    kOffset,
    kScale,
    kResultScale,
    kResultZeroPoint,
  };
  /// [columns, depth], or that of a convolution's weights.
  Extents weightShape;
  DType weightDType = DType::Int8;
  std::optional<Conv> conv = {};
  kernels::Clamp clamp = {};

  auto attributes() { return std::tie(weightShape, weightDType, conv, clamp); }
  std::string_view name() const { return conv ? "ConvInteger" : "MatMulInteger"; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;

  /// For weights of `weightShape`, which are not empty.
  PackPanels packer() const;
};

/// (a - aZeroPoint) × (b - bZeroPoint) in int32, for int8 and uint8 operands shaped as MatMul's.
/// A zero point is optional; it is one value, one per row of a, or one per column of b.
struct MatMulInteger {
  static constexpr std::string_view kName = "MatMulInteger";

  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
};

/// Throws a `DType` error, naming the input as `role`, unless it is int8 or uint8.
void requireBytes(const Type& type, std::string_view role);

}  // namespace stridewise
