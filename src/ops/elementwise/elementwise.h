#pragma once

#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/unary.h"
#include "ops/core/op.h"
#include "ops/elementwise/block_program.h"

// Each of these operators has `emit`, which adds its steps to a program. A call runs a program of
// one operator, and an `ElementwiseChain` one of several, so both give the same bits.
namespace stridewise {

/// A function of each element. The kinds that give a float make float32 of integers and bools.
struct Unary {
  static constexpr std::string_view kName = "Unary";
  UnaryKind kind = UnaryKind::Neg;
  float alpha = 0;
  float beta = 0;

  auto attributes() { return std::tie(kind, alpha, beta); }
  std::string_view name() const;
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  BlockProgram::Value emit(BlockProgram& program, BlockProgram::Value x) const;
};

/// A function of two inputs, which are broadcast and promoted.
struct Binary {
  static constexpr std::string_view kName = "Binary";
  BinaryKind kind = BinaryKind::Add;

  auto attributes() { return std::tie(kind); }
  std::string_view name() const;
  NumberUse numberUse(size_t /*i*/) const {
    if (givesBool(kind)) return NumberUse::Compared;
    const bool givesFloat = kind == BinaryKind::Div || kind == BinaryKind::Atan2;
    return givesFloat ? NumberUse::AsFloat : NumberUse::Element;
  }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
  BlockProgram::Value emit(BlockProgram& program, BlockProgram::Value a,
                           BlockProgram::Value b) const;
};

/// `min(max(x, low), high)`, broadcast and promoted. Inputs: x, and optionally each bound.
struct Clip {
  static constexpr std::string_view kName = "Clip";

  static NumberUse numberUse(size_t i) {
    return i == 0 ? NumberUse::Element : i == 1 ? NumberUse::LowerBound : NumberUse::UpperBound;
  }
  static Types infer(Operands in);
  static void run(Inputs in, Outputs& out);
  static BlockProgram::Value emit(BlockProgram& program, BlockProgram::Value x,
                                  std::optional<BlockProgram::Value> low,
                                  std::optional<BlockProgram::Value> high);
};

}  // namespace stridewise
