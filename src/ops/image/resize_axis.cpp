#include "ops/image/resize_axis.h"

#include <cmath>

namespace stridewise {
namespace {

using Coordinates = Resize::Coordinates;

double nearestPosition(Resize::Rounding rounding, double x, bool shrinks) {
  switch (rounding) {
    case Resize::Rounding::PreferFloor:
      return std::ceil(x - 0.5);
    case Resize::Rounding::PreferCeil:
      return std::floor(x + 0.5);
    case Resize::Rounding::Floor:
      return std::floor(x);
    case Resize::Rounding::CeilWhenShrinking:
      return shrinks ? std::ceil(x) : std::floor(x);
    case Resize::Rounding::Ceil:
      break;
  }
  return std::ceil(x);
}

double filterWeight(const Resize& op, double distance) {
  if (op.mode == Resize::Mode::Linear) return std::max(1 - distance, 0.0);
  const double a = op.cubicCoefficient;
  if (distance <= 1) return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
  return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

/// NaN gives 0.
Index clampedPosition(double position, Index last) {
  return std::clamp(convertElement<Index>(position), Index{0}, last);
}

}  // namespace

double ResizeAxis::source(const Resize& op, Index position) const {
  const auto x = static_cast<double>(position);
  const auto last = static_cast<double>(from - 1);
  const auto unscaled = [&](double length) -> double {
    const double exact = length * scale.denominator / scale.numerator;
    // A scale such as 1/3 has only float precision, so a whole quotient is as exact as that.
    const bool picks = hasGivenScale && op.mode == Resize::Mode::Nearest && exact < 0x1p22;
    return picks ? static_cast<float>(exact) : exact;
  };
  switch (op.coordinates) {
    case Coordinates::HalfPixel:
      break;
    case Coordinates::HalfPixelSymmetric:
      return (from - unscaled(to)) / 2 + unscaled(x + 0.5) - 0.5;
    case Coordinates::PytorchHalfPixel:
      if (to == 1) return 0;
      break;
    case Coordinates::AlignCorners:
      return to == 1 ? 0 : x * last / static_cast<double>(to - 1);
    case Coordinates::Asymmetric:
      return unscaled(x);
    case Coordinates::TfHalfPixelForNn:
      return unscaled(x + 0.5);
    case Coordinates::CropAndResize:
      if (to == 1) return (start + end) * last / 2;
      return start * last + x * (end - start) * last / static_cast<double>(to - 1);
  }
  return unscaled(x + 0.5) - 0.5;
}

bool ResizeAxis::isOutside(const Resize& op, Index position) const {
  if (op.coordinates != Coordinates::CropAndResize || changesNothing()) return false;
  const double x = source(op, position);
  return !(x >= 0 && x <= static_cast<double>(from - 1));
}

kernels::Taps ResizeAxis::taps(const Resize& op) const {
  if (changesNothing()) return kernels::Taps::identity(from);
  if (op.mode == Resize::Mode::Nearest) {
    kernels::Taps taps(to, 1);
    for (Index i = 0; i < to; ++i) {
      const double x = source(op, i);
      taps.first[i] = clampedPosition(nearestPosition(op.rounding, x, scale.value() < 1), from - 1);
    }
    return taps;
  }

  const double squeeze = op.antialias ? std::min(scale.value(), 1.0) : 1;
  const auto reach =
      static_cast<int64_t>(std::ceil((op.mode == Resize::Mode::Linear ? 1 : 2) / squeeze));
  kernels::Taps taps(to, static_cast<Index>(std::min<int64_t>(2 * reach, from)));
  for (Index i = 0; i < to; ++i) {
    const double x = isOutside(op, i) ? 0 : source(op, i);
    const double lowest = std::floor(x) + static_cast<double>(1 - reach);
    taps.first[i] = clampedPosition(lowest, from - taps.width);
    double* const weights = &taps.weights[i * taps.width];
    std::fill_n(weights, taps.width, 0);
    double total = 0;
    kernels::Taps::Span read{taps.width, 0};
    for (int64_t k = 0; k < 2 * reach; ++k) {
      const double position = lowest + static_cast<double>(k);
      // A position off the axis stands for the edge.
      const Index inside = clampedPosition(position, from - 1);
      if (op.excludeOutside && static_cast<double>(inside) != position) continue;
      const double weight = filterWeight(op, std::fabs(position - x) * squeeze);
      weights[inside - taps.first[i]] += weight;
      total += weight;
      if (op.antialias && weight == 0) continue;
      read = {std::min(read.begin, inside - taps.first[i]), inside - taps.first[i] + 1};
    }
    if (read.begin < read.end) taps.read[i] = read;
    for (Index k = 0; total != 0 && k < taps.width; ++k) weights[k] /= total;
  }
  return taps;
}

}  // namespace stridewise
