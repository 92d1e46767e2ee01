#include "ops/image/nms.h"

#include <array>

#include "kernels/copy/convert.h"
#include "kernels/copy/copy.h"
#include "kernels/image/suppress.h"

namespace stridewise {
namespace {

constexpr size_t kMostKeptInput = 2;
constexpr size_t kOverlapInput = 3;
constexpr size_t kScoreLimitInput = 4;
constexpr size_t kClassesInput = 5;

/// An empty tensor counts as omitted.
template <class T>
std::optional<T> limitIn(const Tensor* limit) {
  if (limit == nullptr || limit->size() == 0) return std::nullopt;
  return limit->element<T>(0);
}

void checkSuppressionLimits(Operands in) {
  static constexpr std::array kRoles{"the most boxes to keep", "the IoU threshold",
                                     "the score threshold"};
  for (size_t i = kMostKeptInput; i <= kScoreLimitInput; ++i) {
    if (in.has(i) && in[i].elementCount().bounds().min > 0)
      requireOneElement(in[i], kRoles[i - kMostKeptInput]);
  }
  const double overlap =
      limitIn<double>(in.has(kOverlapInput) ? in[kOverlapInput].value : nullptr).value_or(0);
  if (!(overlap >= 0 && overlap <= 1)) {
    fail(ErrorCode::Value, "the IoU threshold must be from 0 to 1, not ", overlap);
  }
}

/// The classes as contiguous int32. Narrower ones stay distinct, and wider ones must fit.
Tensor labelsOf(const Tensor& classes) {
  Tensor labels = kernels::contiguous(kernels::converted(classes, DType::Int32));
  for (Index i = 0; classes.itemSize() > 4 && i < classes.size(); ++i) {
    if (const auto label = classes.element<int64_t>(i); label != labels.data<int32_t>()[i]) {
      fail(ErrorCode::Value, "the class ", label, " does not fit int32");
    }
  }
  return labels;
}

}  // namespace

Types NonMaxSuppression::infer(Operands in) const {
  checkSuppressionLimits(in);
  // Only ONNX's form gives int64.
  const bool isOnnx = indexDType == DType::Int64;
  if (!isOnnx && !in[0].ranked && !in[1].ranked) return {Type::unranked(indexDType)};
  const bool isList = !isOnnx && (in[0].ranked ? in[0].rank() != 3 : in[1].rank() != 3);
  const auto withRank = [&](size_t i, size_t rank, std::string_view role) {
    requireRank(in[i], rank, role);
    return in[i].ranked ? in[i].dims : Type::ofRank(in[i].dtype, rank).dims;
  };
  const Dims boxes = withRank(0, isList ? 2 : 3, "the boxes");
  const Dims scores = withRank(1, isList ? 1 : 3, "the scores");
  if (!mergeDim(boxes.back(), 4) || !mergeDim(boxes[boxes.size() - 2], scores.back()) ||
      !mergeDim(boxes[0], scores[0])) {
    fail(ErrorCode::Shape, "boxes ", boxes, " and scores ", scores,
         isList ? " must be [n, 4] and [n]" : " must be [batch, n, 4] and [batch, classes, n]");
  }
  if (in.has(kClassesInput)) {
    if (!isList) fail(ErrorCode::Value, "classes go only with boxes of shape [n, 4]");
    requireInteger(in[kClassesInput], "the classes");
    mergeShapes({DType::Int32, scores}, in[kClassesInput]);
  }

  auto most = static_cast<double>(scores.back().bounds().max);
  if (!in.has(kMostKeptInput)) most = 0;
  if (in.has(kMostKeptInput) && in[kMostKeptInput].value != nullptr) {
    most = std::clamp(static_cast<double>(limitIn<int64_t>(in[kMostKeptInput].value).value_or(0)),
                      0.0, most);
  }
  if (!isList)
    most *=
        static_cast<double>(scores[0].bounds().max) * static_cast<double>(scores[1].bounds().max);
  Type result{indexDType, {Dim::bounded(0, std::min(convertElement<int64_t>(most), kMaxElements))}};
  if (!isList) result.dims.push_back(3);
  return {result};
}

void NonMaxSuppression::run(Inputs in, Outputs& out) const {
  const auto given = [&](size_t i) { return in.has(i) ? &in[i] : nullptr; };
  const auto rowsOf = [&](size_t i, DType dtype) {
    return kernels::contiguous(kernels::converted(in[i], dtype));
  };
  const std::optional<float> scoreLimit = limitIn<float>(given(kScoreLimitInput));
  const kernels::Suppression rules{centerPointBox, limitIn<float>(given(kOverlapInput)).value_or(0),
                                   scoreLimit.value_or(0), scoreLimit.has_value(),
                                   limitIn<int64_t>(given(kMostKeptInput)).value_or(0)};
  const Tensor boxes = rowsOf(0, DType::Float32);
  const Tensor scores = rowsOf(1, DType::Float32);
  const Tensor classes = in.has(kClassesInput) ? labelsOf(in[kClassesInput]) : Tensor();
  const Index count = scores.shape().back();

  std::vector<int32_t> rows;
  Extents shape;
  if (scores.rank() == 1) {
    kernels::suppressOverlaps(rows, boxes.data<float>(), scores.data<float>(),
                              classes.data<int32_t>(), count, rules);
    shape = {static_cast<Index>(rows.size())};
  } else {
    std::vector<int32_t> kept;
    for (Index list = 0; list * count < scores.size(); ++list) {
      const auto batch = static_cast<int32_t>(list / scores.dim(1));
      kept.clear();
      kernels::suppressOverlaps(kept, boxes.data<float>() + batch * count * 4,
                                scores.data<float>() + list * count, nullptr, count, rules);
      for (const int32_t box : kept) {
        for (const int32_t entry : {batch, static_cast<int32_t>(list % scores.dim(1)), box})
          rows.push_back(entry);
      }
    }
    shape = {static_cast<Index>(rows.size() / 3), 3};
  }
  out.set(0, kernels::converted(Tensor::of(shape, rows), indexDType));
}

}  // namespace stridewise
