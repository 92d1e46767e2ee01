#pragma once

#include <cstdint>

#include "base/index.h"
#include "tensor/buffer.h"

namespace stridewise::kernels {

template <class T>
struct Complex {
  T re;
  T im;
};

/// `exp(-2πi k / n)` for each `k` below `n`.
template <class T>
Buffer<Complex<T>> rootsOfUnity(int64_t n);

/// Complex numbers as an array of each part.
template <class T>
struct SplitComplex {
  T* re;
  T* im;
};

/// Unscaled forward transforms of one positive length, in n log n. Several lines are transformed
/// side by side, so that they fill vectors: element `k` of line `j` is at `k * lines + j`. T is
/// float or double.
template <class T>
class Fft {
 public:
  Fft(Index length, Index lines);

  /// Where the next input goes. After `transform`, where the result is.
  SplitComplex<T> data() const { return data_; }
  void transform();

 private:
  void prepareChirp();
  void runPasses(Index lines);
  /// Elements from `count` on become zero.
  void multiplyBy(const Complex<T>* factors, Index count);

  Index length_;
  Index lines_;
  /// What the passes transform: the length, or that of the convolution that stands in for it.
  Index size_;
  Buffer<T> memory_;
  Buffer<Complex<T>> roots_;
  /// For the convolution: `length_` values of the chirp, then `size_` of the filter's spectrum.
  Buffer<Complex<T>> chirp_;
  SplitComplex<T> data_;
  SplitComplex<T> spare_;
};

}  // namespace stridewise::kernels
