#include "ops/registry.h"

#include <array>

#include "ops/conv/conv.h"
#include "ops/conv/pool.h"
#include "ops/elementwise/cast.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/select.h"
#include "ops/image/grid_sample.h"
#include "ops/image/image.h"
#include "ops/image/nms.h"
#include "ops/image/resize.h"
#include "ops/indexing/at.h"
#include "ops/indexing/gather.h"
#include "ops/indexing/nonzero.h"
#include "ops/indexing/scatter.h"
#include "ops/layout/concat.h"
#include "ops/layout/pad.h"
#include "ops/layout/range.h"
#include "ops/layout/reshape.h"
#include "ops/layout/shape_of.h"
#include "ops/layout/slice.h"
#include "ops/layout/squeeze.h"
#include "ops/layout/trilu.h"
#include "ops/layout/unfold.h"
#include "ops/matmul/einsum.h"
#include "ops/matmul/matmul.h"
#include "ops/norm/normalization.h"
#include "ops/random/random.h"
#include "ops/reduce/cumsum.h"
#include "ops/reduce/reduce.h"
#include "ops/signal/fourier.h"
#include "ops/sort/search_sorted.h"
#include "ops/sort/sort.h"
#include "ops/sort/unique.h"

namespace stridewise {
namespace {

template <Operator T>
constexpr RegisteredOp entry() {
  return [](MessageReader& attributes) { return Op(attributes.next<T>()); };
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
    entry<Slice>(),
    entry<Split>(),
    entry<Squeeze>(),
    entry<StrictSlice>(),
    entry<Tile>(),
    entry<Trilu>(),
    entry<Unfold>(),
    entry<Unsqueeze>(),
    entry<Where>(),

    // Reductions and statistics
    entry<ArgReduce>(),
    entry<CumSum>(),
    entry<LayerNormalization>(),
    entry<Normalize>(),
    entry<Reduce>(),
    entry<SearchSorted>(),
    entry<Softmax>(),
    entry<Sort>(),
    entry<TopK>(),
    entry<Unique>(),

    // Elementwise and vision
    entry<Binary>(),
    entry<Clip>(),
    entry<FromImage>(),
    entry<GridSample>(),
    entry<NonMaxSuppression>(),
    entry<Resize>(),
    entry<ToImage>(),
    entry<Unary>(),

    // Products and windows
    entry<AveragePool>(),
    entry<Conv>(),
    entry<ConvTranspose>(),
    entry<Einsum>(),
    entry<MatMul>(),
    entry<MaxPool>(),

    // Signals and random numbers
    entry<Dft>(),
    entry<Multinomial>(),
    entry<Random>(),
    entry<Stft>(),
};

}  // namespace

std::span<const RegisteredOp> registeredOps() { return kRegistry; }

}  // namespace stridewise
