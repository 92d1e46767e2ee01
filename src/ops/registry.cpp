#include "ops/registry.h"

#include <array>

#include "ops/at.h"
#include "ops/cast.h"
#include "ops/concat.h"
#include "ops/cumsum.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/image.h"
#include "ops/matmul.h"
#include "ops/nms.h"
#include "ops/nonzero.h"
#include "ops/normalization.h"
#include "ops/pad.h"
#include "ops/range.h"
#include "ops/reduce.h"
#include "ops/reshape.h"
#include "ops/resize.h"
#include "ops/scatter.h"
#include "ops/select.h"
#include "ops/shape_of.h"
#include "ops/slice.h"
#include "ops/sort.h"
#include "ops/squeeze.h"
#include "ops/trilu.h"

namespace stridewise {
namespace {

template <Operator T>
constexpr RegisteredOp entry() {
  return {T::kName, [](MessageReader& attributes) { return Op(attributes.next<T>()); }};
}

constexpr std::array kRegistry{
    // Views and copies
    entry<Cast>(),
    entry<Expand>(),
    entry<Range>(),
    entry<Reshape>(),
    entry<ShapeOf>(),
    entry<Transpose>(),

    // Indexing and layout
    entry<Assign>(),
    entry<At>(),
    entry<Concat>(),
    entry<Flip>(),
    entry<Gather>(),
    entry<GatherElements>(),
    entry<NonZero>(),
    entry<Pad>(),
    entry<ScatterElements>(),
    entry<Select>(),
    entry<Split>(),
    entry<Squeeze>(),
    entry<StrictSlice>(),
    entry<Tile>(),
    entry<Trilu>(),
    entry<Unsqueeze>(),
    entry<Where>(),

    // Reductions and statistics
    entry<ArgReduce>(),
    entry<CumSum>(),
    entry<LayerNormalization>(),
    entry<Normalize>(),
    entry<Reduce>(),
    entry<Softmax>(),
    entry<Sort>(),
    entry<TopK>(),

    // Elementwise and vision
    entry<Binary>(),
    entry<Clip>(),
    entry<FromImage>(),
    entry<NonMaxSuppression>(),
    entry<Resize>(),
    entry<ToImage>(),
    entry<Unary>(),

    // Products
    entry<MatMul>(),
};

}  // namespace

std::span<const RegisteredOp> registeredOps() { return kRegistry; }

}  // namespace stridewise
