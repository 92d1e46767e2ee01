#include "kernels/signal/fft.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/simd/simd.h"

// Stockham's algorithm: each pass splits every transform into `radix` shorter ones that lie side by
// side, so it works on runs of neighbours and the result needs no reordering. A length with a large
// prime factor becomes a convolution with a chirp (Bluestein).
namespace stridewise::kernels {
namespace {

/// Past this, a pass costs more than the convolution.
constexpr Index kLargestRadix = 61;

/// 0 if no radix divides it.
HWY_NOINLINE Index nextRadix(Index length) {
  if (length % 4 == 0) return 4;
  STRIDEWISE_PLAIN_LOOP
  for (Index radix = 2; radix <= kLargestRadix; ++radix) {
    if (length % radix == 0) return radix;
  }
  return 0;
}

HWY_NOINLINE Index sizeOfPasses(Index length) {
  Index rest = length;
  while (const Index radix = nextRadix(rest)) rest /= radix;
  if (rest == 1) return length;
  // The cap is far more than can be allocated, so it only keeps the number in range.
  return static_cast<Index>(
      std::bit_ceil(2 * static_cast<uint64_t>(std::min<Index>(length, 1 << 29))));
}

template <class T>
struct ComplexLanes {
  Vec<T> re;
  Vec<T> im;

  HWY_INLINE ComplexLanes operator+(const ComplexLanes& b) const {
    return {hn::Add(re, b.re), hn::Add(im, b.im)};
  }
  HWY_INLINE ComplexLanes operator-(const ComplexLanes& b) const {
    return {hn::Sub(re, b.re), hn::Sub(im, b.im)};
  }
  HWY_INLINE ComplexLanes operator*(T factor) const {
    return {hn::Mul(re, hn::Set(Tag<T>(), factor)), hn::Mul(im, hn::Set(Tag<T>(), factor))};
  }
  HWY_INLINE ComplexLanes timesI() const { return {hn::Neg(im), re}; }
  HWY_INLINE ComplexLanes operator*(const Complex<T>& w) const {
    return *this * w.re + (*this * w.im).timesI();
  }
};

/// One vector of each input and output of a butterfly.
template <class T>
struct Butterfly {
  SplitComplex<T> from;
  SplitComplex<T> to;
  Index inputStep;
  Index outputStep;
  const Complex<T>* roots;
  Index rootStep;

  HWY_INLINE ComplexLanes<T> load(Index i) const {
    return {hn::LoadU(Tag<T>(), from.re + i * inputStep),
            hn::LoadU(Tag<T>(), from.im + i * inputStep)};
  }
  HWY_INLINE void store(Index i, const ComplexLanes<T>& value) const {
    hn::StoreU(value.re, Tag<T>(), to.re + i * outputStep);
    hn::StoreU(value.im, Tag<T>(), to.im + i * outputStep);
  }
  HWY_INLINE void storeTurned(Index i, const ComplexLanes<T>& value) const {
    store(i, value * roots[i * rootStep]);
  }

  HWY_INLINE void runFour() const {
    const auto evenSum = load(0) + load(2);
    const auto evenGap = load(0) - load(2);
    const auto oddSum = load(1) + load(3);
    const auto oddGap = (load(1) - load(3)).timesI();
    store(0, evenSum + oddSum);
    storeTurned(1, evenGap - oddGap);
    storeTurned(2, evenSum - oddSum);
    storeTurned(3, evenGap + oddGap);
  }

  HWY_INLINE void runTwo() const {
    store(0, load(0) + load(1));
    storeTurned(1, load(0) - load(1));
  }

  /// Outputs `k` and `radix - k` share their products. `turn` steps through the radix's own roots.
  HWY_INLINE void runOdd(Index radix, Index turn) const {
    ComplexLanes<T> mirrored[kLargestRadix / 2 + 1];
    STRIDEWISE_PLAIN_LOOP
    for (Index k = 0; k <= radix / 2; ++k) {
      ComplexLanes<T> cosines = load(0);
      ComplexLanes<T> sines{hn::Zero(Tag<T>()), hn::Zero(Tag<T>())};
      STRIDEWISE_PLAIN_LOOP
      for (Index j = 1, angle = k; j <= radix / 2; ++j) {
        cosines = cosines + (load(j) + load(radix - j)) * roots[angle * turn].re;
        sines = sines + (load(j) - load(radix - j)) * roots[angle * turn].im;
        angle += angle + k < radix ? k : k - radix;
      }
      storeTurned(k, cosines + sines.timesI());
      mirrored[k] = cosines - sines.timesI();
    }
    STRIDEWISE_PLAIN_LOOP
    for (Index k = radix / 2; k > 0; --k) storeTurned(radix - k, mirrored[k]);
  }
};

/// `count` butterflies, each on runs of `run` neighbours. A run that is not whole vectors spills
/// into the next, so its last vector goes first and the runs are stored in order.
template <class T>
HWY_NOINLINE void runFftPass(SplitComplex<T> from, SplitComplex<T> to, Index radix, Index count,
                             Index run, const Complex<T>* roots, Index rootStep) {
  STRIDEWISE_PLAIN_LOOP
  for (Index i = 0; i < count; ++i) {
    STRIDEWISE_PLAIN_LOOP
    for (Index at = (run - 1) & -kLanes<T>; at >= 0; at -= kLanes<T>) {
      const Index source = i * run + at;
      const Index target = i * radix * run + at;
      const Butterfly<T> butterfly{{from.re + source, from.im + source},
                                   {to.re + target, to.im + target},
                                   count * run,
                                   run,
                                   roots,
                                   i * rootStep};
      if (radix == 4) {
        butterfly.runFour();
      } else if (radix == 2) {
        butterfly.runTwo();
      } else {
        butterfly.runOdd(radix, count * rootStep);
      }
    }
  }
}

}  // namespace

template <class T>
HWY_NOINLINE Buffer<Complex<T>> rootsOfUnity(int64_t n) {
  // Each is a short turn from one that is computed exactly, which is as accurate and far cheaper.
  constexpr Index kTurns = 32;
  Buffer<Complex<T>> roots(n);
  Complex<double> turns[kTurns];
  Complex<double> base{1, 0};
  STRIDEWISE_PLAIN_LOOP
  for (Index k = 0; k < n; ++k) {
    if (k < kTurns || k % kTurns == 0) {
      const double angle = -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n);
      (k < kTurns ? turns[k] : base) = {std::cos(angle), std::sin(angle)};
    }
    const Complex<double>& turn = turns[k % kTurns];
    roots[k] = {static_cast<T>(base.re * turn.re - base.im * turn.im),
                static_cast<T>(base.re * turn.im + base.im * turn.re)};
  }
  return roots;
}

template <class T>
HWY_NOINLINE Fft<T>::Fft(Index length, Index lines)
    : length_(length),
      lines_(lines),
      size_(sizeOfPasses(length)),
      memory_(4 * (int64_t{size_} * lines + kLanes<T>)),
      roots_(rootsOfUnity<T>(size_)),
      chirp_(size_ == length ? 0 : int64_t{length} + size_) {
  const Index span = size_ * lines + kLanes<T>;
  // Lanes that hold no line are computed too, and subnormal garbage there would be slow.
  std::fill_n(memory_.data(), 4 * span, T{0});
  data_ = {memory_.data(), memory_.data() + span};
  spare_ = {memory_.data() + 2 * span, memory_.data() + 3 * span};
  if (size_ != length) prepareChirp();
}

template <class T>
void Fft<T>::prepareChirp() {
  const Buffer<Complex<T>> halfTurns = rootsOfUnity<T>(2 * int64_t{length_});
  STRIDEWISE_PLAIN_LOOP
  for (Index k = 0; k < length_; ++k) {
    chirp_[k] = halfTurns[static_cast<Index>(int64_t{k} * k % (2 * length_))];
    const Index mirror = (size_ - k) % size_;
    data_.re[k] = data_.re[mirror] = chirp_[k].re / static_cast<T>(size_);
    data_.im[k] = data_.im[mirror] = -chirp_[k].im / static_cast<T>(size_);
  }
  runPasses(1);
  STRIDEWISE_PLAIN_LOOP
  for (Index k = 0; k < size_; ++k) chirp_[length_ + k] = {data_.re[k], data_.im[k]};
}

template <class T>
HWY_NOINLINE void Fft<T>::runPasses(Index lines) {
  for (Index done = 1; done < size_;) {
    const Index radix = nextRadix(size_ / done);
    runFftPass(data_, spare_, radix, size_ / done / radix, done * lines, roots_.data(), done);
    std::swap(data_, spare_);
    done *= radix;
  }
}

template <class T>
HWY_NOINLINE void Fft<T>::multiplyBy(const Complex<T>* factors, Index count) {
  STRIDEWISE_PLAIN_LOOP
  for (Index k = 0, i = 0; k < size_; ++k) {
    STRIDEWISE_PLAIN_LOOP
    for (const Index end = i + lines_; i < end; ++i) {
      const Complex<T> x{data_.re[i], data_.im[i]};
      data_.re[i] = k < count ? x.re * factors[k].re - x.im * factors[k].im : 0;
      data_.im[i] = k < count ? x.re * factors[k].im + x.im * factors[k].re : 0;
    }
  }
}

template <class T>
HWY_NOINLINE void Fft<T>::transform() {
  if (size_ == length_) return runPasses(lines_);
  multiplyBy(chirp_.data(), length_);
  runPasses(lines_);
  multiplyBy(chirp_.data() + length_, size_);
  // Swapping the parts before and after a transform inverts it.
  std::swap(data_.re, data_.im);
  runPasses(lines_);
  std::swap(data_.re, data_.im);
  multiplyBy(chirp_.data(), length_);
}

template Buffer<Complex<float>> rootsOfUnity(int64_t);
template Buffer<Complex<double>> rootsOfUnity(int64_t);
template class Fft<float>;
template class Fft<double>;

}  // namespace stridewise::kernels
