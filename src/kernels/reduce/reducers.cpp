#include "kernels/reduce/reducers.h"

#include "kernels/reduce/locate_loops.h"
#include "kernels/reduce/reduce_loops.h"

namespace stridewise::kernels {
namespace {

template <class Rule, class Input = typename Rule::Input, class Total = typename Rule::Total>
constexpr Reducer kValueReducer{dtypeOf<Input>(), dtypeOf<Total>(),    startTotals<Rule>,
                                reduceRows<Rule>, reduceColumns<Rule>, finishTotals<Rule>};

template <class Rule>
constexpr Reducer kPositionReducer{
    dtypeOf<typename Rule::Input>(), DType::Int32, startPositions<Rule>, locateInRows<Rule>,
    locateInColumns<Rule>,           nullptr};

template <class T>
const Reducer& reducerOn(Reduction reduction) {
  using Max = rules::Extreme<T, true>;
  using Min = rules::Extreme<T, false>;
  if (reduction == Reduction::Max) return kValueReducer<Max>;
  if (reduction == Reduction::Min) return kValueReducer<Min>;
  if (reduction == Reduction::ArgMax) return kPositionReducer<Max>;
  if (reduction == Reduction::ArgMin) return kPositionReducer<Min>;
  if constexpr (std::is_floating_point_v<T>) {
    if (reduction == Reduction::Prod) return kValueReducer<rules::Product<double>>;
    if (reduction == Reduction::SumSquare) return kValueReducer<rules::SumOfSquares<T>>;
    return kValueReducer<rules::Sum<T>>;
  } else {
    if (reduction == Reduction::Prod) return kValueReducer<rules::Product<uint64_t>, int64_t>;
    if (reduction == Reduction::SumSquare) {
      return kValueReducer<rules::SumOfSquares<int64_t>, int64_t, int64_t>;
    }
    using Summed = std::conditional_t<sizeof(T) == 8, int64_t, T>;
    return kValueReducer<rules::Sum<Summed>, T, int64_t>;
  }
}

}  // namespace

const Reducer& shortByteSum() { return kValueReducer<rules::ByteSum<uint32_t>, uint8_t, int32_t>; }

const Reducer& reducerFor(Reduction reduction, DType dtype) {
  switch (dtype) {
    case DType::Bool:
    case DType::UInt8:
      return reducerOn<uint8_t>(reduction);
    case DType::Int8:
    case DType::Int16:
    case DType::UInt16:
    case DType::Int32:
      return reducerOn<int32_t>(reduction);
    case DType::UInt32:
    case DType::Int64:
      return reducerOn<int64_t>(reduction);
    case DType::UInt64:
      return reducerOn<uint64_t>(reduction);
    case DType::Float16:
    case DType::Float32:
      return reducerOn<float>(reduction);
    case DType::Float64:
      break;
  }
  return reducerOn<double>(reduction);
}

}  // namespace stridewise::kernels
