#pragma once

#include <initializer_list>
#include <span>

#include "graph/ir/builder.h"

namespace stridewise {

class Expander;

/// A value inside an expansion. A default one stands for an omitted input.
struct Wire {
  Expander* expander = nullptr;
  ValueId id = kNoValue;

  explicit operator bool() const { return id != kNoValue; }
};

using Wires = SmallVector<Wire, 4>;

/// Elementwise and broadcast. A number takes the dtype of the wire; `/` truncates integers.
Wire operator+(Wire a, Wire b);
Wire operator-(Wire a, Wire b);
Wire operator*(Wire a, Wire b);
Wire operator/(Wire a, Wire b);
Wire operator+(Wire a, double b);
Wire operator-(Wire a, double b);
Wire operator*(Wire a, double b);
Wire operator/(Wire a, double b);
Wire operator-(double a, Wire b);
Wire operator/(double a, Wire b);

/// What an expansion writes its primitives through. Each is inferred as it is added.
class Expander {
 public:
  /// Thrown by a question that cannot be answered yet. The expansion is tried again later.
  struct NotYet {};

  Expander(const Expander&) = delete;
  Expander& operator=(const Expander&) = delete;
  virtual ~Expander() = default;

  size_t inputCount() const { return inputs_.size(); }
  /// False if it is omitted or past the end.
  Wire input(size_t i) { return {this, i < inputs_.size() ? inputs_[i] : kNoValue}; }
  /// One that the node does not list is dropped, and whatever only it needs with it.
  void output(size_t i, Wire value);
  void output(Wire value) { output(0, value); }

  /// The first result of an operator, and all of them.
  Wire operator()(const Op& op, std::initializer_list<Wire> inputs);
  Wires all(const Op& op, const Wires& inputs);

  Wire constant(Tensor tensor);
  /// An int64 vector.
  Wire ints(const Ints& values);
  /// It takes the dtype of the operands beside it.
  Wire number(double value);
  /// Sizes as an int64 vector, which stays symbolic: those of axes `[start, end)`, or of one.
  Wire shape(Wire x, int64_t start = 0, int64_t end = kMaxRank);
  Wire length(Wire x, int64_t axis) { return shape(x, axis, axis == -1 ? kMaxRank : axis + 1); }
  /// Joins vectors, such as those into a shape.
  Wire join(std::initializer_list<Wire> parts);
  /// A size of 0 is 0, and one may be -1.
  Wire reshape(Wire x, Wire shape);
  Wire transpose(Wire x, const Ints& order);
  Wire cast(Wire x, DType dtype);
  Wire castLike(Wire x, Wire like);

  /// Each of these puts the expansion off until its answer is known, at worst until it runs.
  /// Weights are packed before anything is known of a value that is not a constant.
  Type type(Wire x) const;
  DType dtype(Wire x) const { return type(x).dtype; }
  size_t rank(Wire x) const;
  int64_t size(Wire x, int64_t axis) const;
  Tensor value(Wire x) const;
  /// These never do. The first throws only if the rank is known to be another.
  void requireRank(Wire x, size_t rank, std::string_view role) const;
  bool isConstant(Wire x) const { return builder_->program().constantOf(x.id) != nullptr; }

  /// For `Expansion`.
  const ValueIds& outputs() const { return outputs_; }

 protected:
  /// Unless it `knowsTypes`, the result must be right for inputs of any type.
  Expander(Builder& builder, ValueIds inputs, bool knowsTypes)
      : builder_(&builder), inputs_(std::move(inputs)), knowsTypes_(knowsTypes) {}

  virtual ValueIds emit(const Op& op, ValueIds inputs) = 0;

 private:
  Builder* builder_;
  ValueIds inputs_;
  ValueIds outputs_;
  bool knowsTypes_;
};

}  // namespace stridewise
