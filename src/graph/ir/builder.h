#pragma once

#include <string>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

/// What `infer` needs to know of some values of a program. It lasts until the program grows.
class OperandList {
 public:
  OperandList(const Program& program, const ValueIds& ids);
  OperandList(const OperandList&) = delete;
  OperandList& operator=(const OperandList&) = delete;
  ~OperandList() = default;

  operator Operands() const { return pointers_; }

 private:
  SmallVector<Operand, 3> operands_;
  SmallVector<const Operand*, 3> pointers_;
};

/// Builds a program in which every node is checked, and its outputs typed, as it is added.
class Builder {
 public:
  /// A node that `infer` accepted, not yet in the program.
  struct Checked {
    Op op;
    std::string name;
    ValueIds inputs;
    Types types;
    std::optional<Dims> contents;  ///< Of its only output.
  };

  ValueId addInput(std::string name, Type type);
  ValueId addConstant(std::string name, Tensor tensor) {
    return program_.addConstant(std::move(name), std::move(tensor));
  }
  /// A plain number, whose dtype each node that reads it decides.
  ValueId addScalar(WeakScalar scalar);
  void addOutput(std::string name, ValueId value) { program_.addOutput(std::move(name), value); }

  /// Throws, naming the node, for what is provably wrong. An empty name gets a numbered one.
  Checked check(Op op, std::string name, ValueIds inputs);
  ValueIds commit(Checked node);
  ValueIds add(Op op, ValueIds inputs, std::string name = {}) {
    return commit(check(std::move(op), std::move(name), std::move(inputs)));
  }

  Program& program() { return program_; }

 private:
  void resolveScalars(const Op& op, ValueIds& inputs);

  Program program_;
};

}  // namespace stridewise
