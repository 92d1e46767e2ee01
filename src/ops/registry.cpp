#include "ops/registry.h"

#include <array>

#include "ops/cast.h"
#include "ops/elementwise.h"
#include "ops/matmul.h"
#include "ops/range.h"
#include "ops/reduce.h"
#include "ops/reshape.h"
#include "ops/shape_of.h"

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

    // Reductions and statistics
    entry<ArgReduce>(),
    entry<Reduce>(),

    // Elementwise and vision
    entry<Binary>(),
    entry<Clip>(),
    entry<Unary>(),

    // Products
    entry<MatMul>(),
};

}  // namespace

std::span<const RegisteredOp> registeredOps() { return kRegistry; }

}  // namespace stridewise
