#pragma once

#include "kernels/random/random_stream.h"
#include "ops/core/op.h"

// Each run of one of these draws new numbers. With a seed, the runs of an operator are the same
// whenever it is made anew; without one, they come from the system's entropy.
namespace stridewise {

/// Inputs: the shape, and optionally a tensor that gives the dtype in place of `dtype`.
struct Random {
  enum class Distribution : uint8_t { Uniform, Normal };

  static constexpr std::string_view kName = "Random";
  static constexpr OpTraits kTraits{.impure = true};
  Distribution distribution = Distribution::Uniform;
  /// The low end, or the mean.
  double offset = 0;
  /// The width, or the standard deviation.
  double scale = 1;
  /// A float.
  DType dtype = DType::Float32;
  std::optional<double> seed = std::nullopt;
  mutable std::optional<kernels::RandomStream> stream = std::nullopt;

  auto attributes() { return std::tie(distribution, offset, scale, dtype, seed); }
  std::string_view name() const {
    return distribution == Distribution::Uniform ? "RandomUniform" : "RandomNormal";
  }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// Draws `samples` classes for each row of logits, [rows, classes], with replacement.
struct Multinomial {
  static constexpr std::string_view kName = "Multinomial";
  static constexpr OpTraits kTraits{.impure = true};
  int64_t samples = 1;
  /// An integer.
  DType dtype = DType::Int32;
  std::optional<double> seed = std::nullopt;
  mutable std::optional<kernels::RandomStream> stream = std::nullopt;

  auto attributes() { return std::tie(samples, dtype, seed); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

}  // namespace stridewise
