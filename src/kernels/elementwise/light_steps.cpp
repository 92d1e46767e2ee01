#include "kernels/elementwise/light_steps.h"

#include "kernels/simd/barriers.h"
#include "kernels/simd/vector_math.h"

namespace stridewise::kernels {
namespace {

class LightBatch {
 public:
  template <class Function>
  HWY_INLINE void apply(Function function) {
    HWY_UNROLL(8)
    for (Floats& vector : vectors_) vector = function(vector);
  }

  template <class Function>
  HWY_INLINE void combine(Stream operand, Index position, Function function) {
    const float* low = reinterpret_cast<const float*>(operand.data) + position * operand.stride;
    const float* high = low + kGroup * operand.stride;
    keepAsPointer(low);
    keepAsPointer(high);
    HWY_UNROLL(4)
    for (Index i = 0; i < kHalf; ++i) {
      vectors_[i] = function(vectors_[i], hn::LoadU(Tag<float>(), low + 4 * i));
      vectors_[kHalf + i] = function(vectors_[kHalf + i], hn::LoadU(Tag<float>(), high + 4 * i));
    }
  }

  HWY_INLINE void store(float* to) const {
    keepAsPointer(to);
    HWY_UNROLL(8)
    for (Index i = 0; i < 2 * kHalf; ++i) hn::StoreU(vectors_[i], Tag<float>(), to + 4 * i);
  }

 private:
  static constexpr Index kHalf = kGroup / kLanes<float>;

  Floats vectors_[2 * kHalf]{};
};

HWY_INLINE void applyLightStep(LightBatch& batch, const LightStep& step, Index position) {
  const auto combine = [&](auto function) __attribute__((always_inline)) {
    batch.combine(step.operand, position, function);
  };
  switch (step.op) {
    case LightOp::None:
      return;
    case LightOp::Neg:
      return batch.apply([](Floats x) { return hn::Neg(x); });
    case LightOp::Abs:
      return batch.apply([](Floats x) { return hn::Abs(x); });
    case LightOp::Relu:
      return batch.apply([](Floats x) { return atLeast(x, splat(0)); });
    case LightOp::Sqrt:
      return batch.apply([](Floats x) { return hn::Sqrt(x); });
    case LightOp::Square:
      return batch.apply([](Floats x) { return hn::Mul(x, x); });
    case LightOp::Add:
      return combine([](Floats x, Floats y) { return hn::Add(x, y); });
    case LightOp::Mul:
      return combine([](Floats x, Floats y) { return hn::Mul(x, y); });
    case LightOp::Sub:
      return combine([](Floats x, Floats y) { return hn::Sub(x, y); });
    case LightOp::SubFrom:
      return combine([](Floats x, Floats y) { return hn::Sub(y, x); });
    case LightOp::Div:
      return combine([](Floats x, Floats y) { return hn::Div(x, y); });
    case LightOp::DivInto:
      return combine([](Floats x, Floats y) { return hn::Div(y, x); });
    case LightOp::Max:
      return combine([](Floats x, Floats y) { return withNaNsOf(atLeast(x, y), y); });
    case LightOp::Min:
      return combine([](Floats x, Floats y) { return withNaNsOf(atMost(x, y), y); });
  }
}

}  // namespace

LightOp withOperandsSwapped(LightOp op) {
  if (op == LightOp::Sub) return LightOp::SubFrom;
  if (op == LightOp::Div) return LightOp::DivInto;
  // Max and Min tell 0 from -0 by their order.
  return op == LightOp::Add || op == LightOp::Mul ? op : LightOp::None;
}

HWY_NOINLINE void runLightSteps(std::byte* out, Stream first, std::span<const LightStep> steps,
                                Index count) {
  HWY_UNROLL(1)
  for (Index position = 0; position < count; position += kLightBatch) {
    LightBatch batch;
    batch.combine(first, position, [](Floats /*zero*/, Floats x) { return x; });
    HWY_UNROLL(1)
    for (const LightStep& step : steps) applyLightStep(batch, step, position);
    batch.store(reinterpret_cast<float*>(out) + position);
  }
}

}  // namespace stridewise::kernels
