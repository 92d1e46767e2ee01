#include "kernels/copy/convert.h"

#include <tuple>

#include "kernels/copy/convert_lanes.h"
#include "kernels/copy/copy.h"
#include "kernels/simd/barriers.h"
#include "parallel/walk_parts.h"
#include "tensor/walk.h"

namespace stridewise::kernels {
namespace {

using RowConversion = void (*)(void* target, const void* source, Index stride, Index count);

template <class To, class From>
inline constexpr bool kConvertsInPairs =
    (std::is_same_v<To, double> && (std::is_same_v<From, float> || std::is_same_v<From, int32_t> ||
                                    std::is_same_v<From, int64_t>)) ||
    (std::is_same_v<To, float> && std::is_same_v<From, double>) ||
    (std::is_same_v<To, int64_t> && std::is_same_v<From, int32_t>);

/// Of dtypes with one width: whether the bits stay, but for making bools 0 or 1.
template <class To, class From>
inline constexpr bool kKeepsBits =
    std::is_same_v<To, From> || (!isFloat(dtypeOf<To>()) && !isFloat(dtypeOf<From>()));

/// The pairs that are common enough for a vector loop: a narrow dtype with float32 or int32.
template <class To, class From>
inline constexpr bool kConvertsInLanes =
    kFitsLanes<To> && kFitsLanes<From> && (sizeof(To) == 4 || sizeof(From) == 4);

template <class To, class From>
void convertElements(void* target, const void* source, Index stride, Index count) {
  auto* const to = static_cast<To*>(target);
  const auto* const from = static_cast<const From*>(source);
  Index i = 0;
  if constexpr (kConvertsInLanes<To, From>) {
    STRIDEWISE_PLAIN_LOOP
    for (; stride == 1 && i <= count - 4; i += 4) storeLanes(loadLanes(from + i), to + i);
  } else if constexpr (sizeof(To) == sizeof(From) && kKeepsBits<To, From>) {
    using Bits = hwy::UnsignedFromSize<sizeof(To)>;
    const Tag<Bits> d;
    STRIDEWISE_PLAIN_LOOP
    for (; stride == 1 && i <= count - kLanes<Bits>; i += kLanes<Bits>) {
      auto bits = hn::LoadU(d, reinterpret_cast<const Bits*>(from + i));
      if constexpr (std::is_same_v<To, Bool8> || std::is_same_v<From, Bool8>)
        bits = hn::Min(bits, hn::Set(d, 1));
      hn::StoreU(bits, d, reinterpret_cast<Bits*>(to + i));
    }
  } else if constexpr (kConvertsInPairs<To, From>) {
    const hn::FixedTag<To, 2> d;
    STRIDEWISE_PLAIN_LOOP
    for (; stride == 1 && i <= count - 2; i += 2) {
      const auto pair = hn::LoadU(hn::FixedTag<From, 2>(), from + i);
      if constexpr (sizeof(To) == sizeof(From)) {
        hn::StoreU(hn::ConvertTo(d, pair), d, to + i);
      } else if constexpr (sizeof(To) == 8) {
        hn::StoreU(hn::PromoteTo(d, pair), d, to + i);
      } else {
        hn::StoreU(hn::DemoteTo(d, pair), d, to + i);
      }
    }
  }
  STRIDEWISE_PLAIN_LOOP
  for (; i < count; ++i) to[i] = convertElement<To>(from[i * stride]);
}

/// Null for a narrow source that goes by way of float32 or int32.
template <class To, class From>
constexpr RowConversion conversionOf() {
  constexpr bool kIsDirect = sizeof(From) >= 4 || std::is_same_v<To, float> ||
                             std::is_same_v<To, int32_t> ||
                             (sizeof(To) == sizeof(From) && kKeepsBits<To, From>);
  if constexpr (!kIsDirect) {
    return nullptr;
  } else if constexpr (std::is_integral_v<To> &&
                       (std::is_integral_v<From> || std::is_same_v<From, Bool8>)) {
    // Integers wrap, so the target's sign makes no difference.
    return convertElements<std::make_signed_t<To>, From>;
  } else {
    return convertElements<To, From>;
  }
}

RowConversion conversionOf(DType to, DType from) {
  static constexpr auto kTable =
      []<class... All>(std::tuple<All...>*) {
        std::array<std::array<RowConversion, kDTypeCount>, kDTypeCount> table{};
        const auto fillRow = [&]<class To>() {
          ((table[static_cast<size_t>(dtypeOf<To>())][static_cast<size_t>(dtypeOf<All>())] =
                conversionOf<To, All>()),
           ...);
        };
        (fillRow.template operator()<All>(), ...);
        return table;
      }(static_cast<std::tuple<Bool8, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                               uint32_t, uint64_t, Float16, float, double>*>(nullptr));
  return kTable[static_cast<size_t>(to)][static_cast<size_t>(from)];
}

}  // namespace

void convertRow(DType to, void* target, DType from, const void* source, Index sourceStride,
                Index count) {
  if (const RowConversion convert = conversionOf(to, from))
    return convert(target, source, sourceStride, count);
  // This holds every value of the source, and two vector loops beat a scalar one.
  const DType between = isFloat(from) ? DType::Float32 : DType::Int32;
  constexpr Index kStep = 512;
  alignas(16) std::byte widened[kStep * sizeof(float)];
  STRIDEWISE_PLAIN_LOOP
  for (Index done = 0, size = 0; done < count; done += size) {
    size = std::min(kStep, count - done);
    conversionOf(between, from)(
        widened,
        advanceBytes(static_cast<const std::byte*>(source), done * sourceStride, itemSize(from)),
        sourceStride, size);
    conversionOf(to, between)(advanceBytes(static_cast<std::byte*>(target), done, itemSize(to)),
                              widened, 1, size);
  }
}

void convertInto(const Tensor& target, const Tensor& source) {
  if (target.dtype() == source.dtype()) {
    copyInto(target, source);
    return;
  }
  Walk walk(target.shape(), {&target, &source});
  walk.orderBy(0);
  walk.collapse();
  forEachPart(walk, 8, [&](Walk& part) {
    const bool hasRows = part.rank() > 0 && part.axis(part.rank() - 1).stride[0] == 1;
    const Walk::Axis row = hasRows ? part.takeInner() : Walk::Axis{};
    part.forEach([&](const Walk::Pointers& at) {
      convertRow(target.dtype(), at[0], source.dtype(), at[1], row.stride[1], row.size);
    });
  });
}

Tensor converted(const Tensor& source, DType dtype) {
  if (source.dtype() == dtype) return source;
  Tensor result = Tensor::empty(dtype, source.shape());
  convertInto(result, source);
  return result;
}

}  // namespace stridewise::kernels
