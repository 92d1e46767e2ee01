#pragma once

#include "graph/ir/expander.h"
#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/unary.h"
#include "kernels/reduce/reduce.h"

// The steps that many expansions take, as calls: each is far less code than spelling out its
// operator. Sizes are int64 vectors, as `Expander::shape` and `Expander::length` give them.
namespace stridewise::onnx::prim {

Wire unary(UnaryKind kind, Wire x);
Wire binary(BinaryKind kind, Wire a, Wire b);
Wire binary(BinaryKind kind, Wire a, double b);
Wire where(Wire condition, Wire a, Wire b);
Wire where(Wire condition, Wire a, double b);

/// Over every axis if none is listed.
Wire reduce(kernels::Reduction reduction, Wire x, const Ints& axes, bool keepDims = true);
Wire unsqueeze(Wire x, const Ints& axes);
Wire squeeze(Wire x, const Ints& axes);
Wire expand(Wire x, Wire shape);
Wire slice(Wire x, int64_t axis, int64_t start, int64_t end = kMaxElements);
/// `x` at one position of an axis, without that axis.
Wire pick(Wire x, int64_t axis, int64_t position);
/// To the joined `sizes`.
Wire reshape(Wire x, std::initializer_list<Wire> sizes);
/// The elements of `x` along one axis of a tensor of this rank.
Wire along(Wire x, size_t axis, size_t rank);

/// The int64 numbers from 0 up to `count`.
Wire range(Wire count);
Wire filled(Wire shape, double value, Wire like);
/// The product of the sizes of axes `[first, end)`.
Wire volume(Wire x, size_t first, size_t end);
Ints axesBetween(size_t first, size_t end);

/// Each throws, naming `x` as `role`, and otherwise gives the rank. Both wait until that is known.
size_t requireRank(Wire x, size_t least, size_t most, std::string_view role = "the input");
/// For floats of shape [N, C, ...].
size_t requireChannels(Wire x);

}  // namespace stridewise::onnx::prim
