#pragma once

#include <string>

#include "base/dtype.h"
#include "shape/dim.h"
#include "shape/extents.h"

namespace stridewise {

/// Whether a value of a model is a list of tensors.
enum class Sequence : uint8_t { No, Empty, Yes };

/// What is known of a tensor before it exists.
struct Type {
  DType dtype = DType::Float32;
  Dims dims;
  /// False when not even the rank is known; `dims` is then empty.
  bool ranked = true;
  /// In a sequence the rest describes every element, and sizes without a name may differ among
  /// them.
  Sequence sequence = Sequence::No;
  /// Whether the value may be absent.
  bool optional = false;

  static Type unranked(DType dtype) { return {dtype, {}, false}; }
  /// A known rank with unknown sizes.
  static Type ofRank(DType dtype, size_t rank);
  static Type of(DType dtype, const Extents& shape) {
    return {dtype, {shape.begin(), shape.end()}};
  }

  bool isContainer() const { return sequence != Sequence::No || optional; }
  size_t rank() const { return dims.size(); }
  /// Whether the rank and every size are known.
  bool isStatic() const;
  Dim elementCount() const { return ranked ? product(dims) : Dim::unknown(); }
  Type withDType(DType other) const { return {other, dims, ranked}; }
  /// The sizes of a static type. Throws as `checkLimits` does.
  Extents extents() const;
  /// Throws if no tensor can have this type: a negative size, or too many axes or elements.
  void checkLimits() const;

  /// Provably the same dtype and shape.
  friend bool operator==(const Type& a, const Type& b) {
    return a.dtype == b.dtype && a.ranked && b.ranked && a.dims == b.dims && !a.isContainer() &&
           !b.isContainer();
  }
};

using Types = SmallVector<Type, 1>;

/// Throws a `Memory` error above `kMaxRank`.
void checkRank(size_t rank);

/// The type, with `a`'s dtype, of two tensors that must have one shape. Throws a `Shape` error that
/// names the axis if they provably do not.
Type mergeShapes(const Type& a, const Type& b);

/// The type, with `a`'s dtype, that the two broadcast to by NumPy's rule. Throws likewise.
Type broadcastShapes(const Type& a, const Type& b);

/// What holds of a value that has one of the two types. Throws if their kinds or dtypes differ.
Type eitherType(const Type& a, const Type& b);

/// Throws a `Shape` error if `from` provably cannot be stretched to the shape of `to`.
void checkBroadcastsTo(const Type& from, const Type& to);

/// "float32[batch, 384]"; an unknown rank prints as "float32[...]".
void appendText(std::string& out, const Type& type);

}  // namespace stridewise
