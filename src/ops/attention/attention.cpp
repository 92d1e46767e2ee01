#include "ops/attention/attention.h"

#include <limits>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "ops/attention/heads.h"
#include "ops/layout/reshape.h"
#include "ops/matmul/matrix_operands.h"

namespace stridewise {
namespace {

using AttentionStage = kernels::AttentionRules::Stage;

void requireOneOrEach(const Type& list, const Dim& count, std::string_view role) {
  if (!list.elementCount().bounds().contains(1) && !mergeDim(list.elementCount(), count)) {
    fail(ErrorCode::Shape, role, " must have 1 or ", count, " elements, but have shape ",
         list.dims);
  }
}

/// Integers from `least` to `most`, as int32 of shape [batch, 1, 1, 1].
Tensor perBatch(const Tensor& list, int64_t least, int64_t most, std::string_view role) {
  Tensor checked = Tensor::empty(DType::Int32, {list.size(), 1, 1, 1});
  int32_t* next = checked.data<int32_t>();
  for (const int64_t value : intsOf(list)) {
    if (value < least || value > most) {
      fail(ErrorCode::Value, role, " of ", value, " is outside ", least, " to ", most);
    }
    *next++ = static_cast<int32_t>(value);
  }
  return checked;
}

}  // namespace

Types Attention::infer(Operands in) const {
  Type queries = in[Input::kQueries];
  Type keys = in[Input::kKeys];
  Type values = in[Input::kValues];
  for (const Type* type : {&queries, &keys, &values}) requireNarrowFloat(*type);
  if (groupsHeads) {
    queries = ofHeads(queries, "the queries");
    if (keys.rank() == 4 && values.rank() == 4 && !mergeDim(keys.dims[1], values.dims[1])) {
      fail(ErrorCode::Shape, "the keys have ", keys.dims[1], " heads, and the values ",
           values.dims[1]);
    }
    keys = withHeadsOf(queries, keys, "the keys");
    values = withHeadsOf(queries, values, "the values");
  }
  Type scores = productType(queries, keys, queries.dtype);
  for (const Input mask : {Input::kMask, Input::kVisible, Input::kKept}) {
    if (!in.has(mask)) continue;
    if (masksStretch) {
      scores = broadcastShapes(scores, in[mask]);
    } else {
      checkBroadcastsTo(in[mask], scores);
    }
  }
  for (const Input list : {Input::kOffsets, Input::kLengths, Input::kSinks}) {
    if (!in.has(list)) continue;
    const bool isSinks = list == Input::kSinks;
    requireOneOrEach(in[list], ofHeads(scores, "the scores").dims[isSinks ? 1 : 0],
                     isSinks ? "the sinks" : "the lengths");
  }
  Types types{productType(scores, values, queries.dtype)};
  if (rules.reveals != AttentionStage::None) types.push_back(scores);
  return types;
}

void Attention::run(Inputs in, Outputs& out) const {
  const Extents shape = out.shape();
  const Index keyCount = in[Input::kValues].dim(in[Input::kValues].rank() - 2);
  kernels::AttentionOperands operands;
  auto& tensors = operands.tensors;
  for (size_t i = 0; i < in.size(); ++i) {
    if (!in.has(i)) continue;
    if (i == Input::kOffsets) {
      tensors[i] = perBatch(in[i], -kMaxElements, kMaxElements, "an offset");
    } else if (i == Input::kLengths) {
      tensors[i] = perBatch(in[i], 0, keyCount, "a length");
    } else if (i == Input::kKeys) {
      // A mask may stretch a single key.
      tensors[i] = withRowLength(kernels::converted(in[i], DType::Float32), keyCount);
    } else if (i == Input::kValues) {
      tensors[i] = kernels::converted(in[i], DType::Float32);
    } else if (i == Input::kSinks) {
      tensors[i] = contiguousRows(reshaped(in[i], {in[i].size(), 1, 1}), DType::Float32);
    } else {
      tensors[i] = contiguousRows(i == Input::kQueries ? in[i] : withRowLength(in[i], keyCount),
                                  i <= Input::kMask ? DType::Float32 : DType::Bool);
    }
  }

  // [batch, heads, queries, columns] is next transposed to put a query's heads side by side, so it
  // is laid out that way from the start.
  const Tensor& result = tensors[Input::kResult] =
      shape.size() == 4 && out.allowsAnyLayout()
          ? Tensor::empty(DType::Float32, shape, {0, 2, 1, 3})
          : Tensor::empty(DType::Float32, shape);
  Tensor& revealed = tensors[Input::kRevealed];
  if (rules.reveals != AttentionStage::None) {
    revealed = Tensor::zeros(DType::Float32, out.shape(1));
    if (rules.reveals == AttentionStage::Scores) {
      kernels::copyInto(revealed, Tensor::scalar(-std::numeric_limits<float>::infinity()));
    }
  }
  if (result.size() > 0) kernels::attend(rules, operands);
  out.set(0, kernels::converted(result, out.dtype()));
  if (revealed) out.set(1, kernels::converted(revealed, out.dtype()));
}

}  // namespace stridewise
