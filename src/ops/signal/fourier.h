#pragma once

#include "ops/core/op.h"

// The last axis of a signal has size 1 if it is real, and 2 if it is complex.
namespace stridewise {

/// The discrete Fourier transform along an axis. Inputs: x; optionally a length, to which x is cut
/// or padded with zeros; and optionally an axis in place of the attribute.
struct Dft {
  static constexpr std::string_view kName = "DFT";
  int64_t axis = -2;
  /// The inverse divides by the length.
  bool inverse = false;
  /// The spectrum is the first `length / 2 + 1` bins of a real signal's.
  bool onesided = false;

  auto attributes() { return std::tie(axis, inverse, onesided); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The transform of each whole frame of a signal: [..., samples, parts] gives [..., frames, bins,
/// 2].
struct Stft {
  static constexpr std::string_view kName = "STFT";
  /// The last two are optional. With neither, the signal is one frame.
  enum Input : uint8_t { kSignal, kStep, kWindow, kFrameLength };
  bool onesided = true;

  auto attributes() { return std::tie(onesided); }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;
};

/// The one integer of an input, which must be at least `least`; a symbol if only a run will tell.
Dim countInput(const Operand& input, int64_t least, std::string_view role);

}  // namespace stridewise
