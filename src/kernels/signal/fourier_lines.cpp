#include "kernels/signal/fourier_lines.h"

#include "kernels/signal/fft.h"
#include "kernels/simd/simd.h"
#include "tensor/walk.h"

namespace stridewise::kernels {
namespace {

constexpr Index kLinesSideBySide = 4;
/// Several longer lines would not stay in the cache, and one alone fills vectors well enough.
constexpr Index kLongestSharedLine = 8192;

/// The last two axes of a tensor.
struct SignalLine {
  explicit SignalLine(const Tensor& x)
      : count(x.dim(x.rank() - 2)),
        step(x.stride(x.rank() - 2)),
        isComplex(x.shape().back() == 2),
        imaginary(x.strides().back()) {}

  Index count;
  Index step;
  bool isComplex;
  Index imaginary;
};

/// Moves lines into a transform, and their results out of it.
template <class T>
struct FourierLines {
  SignalLine from;
  SignalLine to;
  const T* window;
  Index length;
  Index lines;
  bool inverse;
  /// A real line of even length is transformed as half as many complex numbers.
  bool halves = !from.isComplex && !inverse && length % 2 == 0;
  Fft<T> fft{halves ? length / 2 : length, lines};
  Buffer<Complex<T>> roots = rootsOfUnity<T>(halves ? length : 0);

  /// Swapping the parts before and after a transform inverts it.
  SplitComplex<T> line(Index i) const {
    const auto [re, im] = fft.data();
    return {(inverse ? im : re) + i, (inverse ? re : im) + i};
  }

  HWY_NOINLINE void load(const T* source, Index i) const {
    const auto [re, im] = line(i);
    const auto at = [&](Index k, Index part) {
      if (k >= from.count) return T{0};
      const T value = source[k * from.step + part];
      return window != nullptr ? value * window[k] : value;
    };
    if (halves) {
      STRIDEWISE_PLAIN_LOOP
      for (Index k = 0; k < length / 2; ++k) {
        re[k * lines] = at(2 * k, 0);
        im[k * lines] = at(2 * k + 1, 0);
      }
      return;
    }
    STRIDEWISE_PLAIN_LOOP
    for (Index k = 0; k < length; ++k) {
      const Index given = to.isComplex ? k : std::min(k, length - k);
      const bool isReal = !from.isComplex || (!to.isComplex && (k == 0 || k == length - k));
      re[k * lines] = at(given, 0);
      im[k * lines] = isReal ? 0 : at(given, from.imaginary) * (given == k ? 1 : -1);
    }
  }

  HWY_NOINLINE void store(T* target, Index i) const {
    const auto [re, im] = line(i);
    const T scale = inverse ? 1 / static_cast<T>(length) : halves ? T{0.5} : 1;
    const Index half = length / 2;
    STRIDEWISE_PLAIN_LOOP
    for (Index k = 0; k < to.count; ++k, target += to.step) {
      const Index near = (halves && k >= half ? k - half : k) * lines;
      Complex<T> bin{re[near], im[near]};
      if (halves) {
        // The spectra of the even and the odd samples follow from a bin and its mirror image.
        const Index far = near == 0 ? 0 : half * lines - near;
        const Complex<T> odd{bin.im + im[far], re[far] - bin.re};
        const Complex<T> w = roots[k];
        bin = {bin.re + re[far] + (w.re * odd.re - w.im * odd.im),
               near == 0 ? 0 : bin.im - im[far] + (w.re * odd.im + w.im * odd.re)};
      }
      target[0] = bin.re * scale;
      if (to.isComplex) target[to.imaginary] = bin.im * scale;
    }
  }
};

template <class T>
void transformLinesAs(const Walk& walk, Index remaining, FourierLines<T> job) {
  T* targets[kLinesSideBySide];
  Index loaded = 0;
  walk.forEach([&](const Walk::Pointers& at) {
    targets[loaded] = reinterpret_cast<T*>(at[0]);
    job.load(reinterpret_cast<const T*>(at[1]), loaded++);
    if (--remaining > 0 && loaded < job.lines) return;
    job.fft.transform();
    STRIDEWISE_PLAIN_LOOP
    while (loaded > 0) {
      --loaded;
      job.store(targets[loaded], loaded);
    }
  });
}

}  // namespace

void transformLines(const Tensor& out, const Tensor& x, const Tensor& window, Index length,
                    bool inverse) {
  if (out.size() == 0) return;
  // Only the origins of the lines matter to the walk, so x may take the shape of the result.
  const Tensor source = x.view(out.shape(), x.strides());
  Walk walk(out.shape(), {&out, &source});
  const Index parts = walk.takeInner().size;
  const Index count = out.size() / parts / walk.takeInner().size;
  const Index lines =
      count < kLinesSideBySide || length > kLongestSharedLine ? 1 : kLinesSideBySide;
  const SignalLine from(x);
  const SignalLine to(out);
  if (out.dtype() == DType::Float32) {
    transformLinesAs<float>(walk, count, {from, to, window.data<float>(), length, lines, inverse});
  } else {
    transformLinesAs<double>(walk, count,
                             {from, to, window.data<double>(), length, lines, inverse});
  }
}

}  // namespace stridewise::kernels
