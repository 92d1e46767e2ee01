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
  Operands with(Subgraphs* subgraphs) const {
    return {{pointers_.data(), pointers_.size()}, subgraphs};
  }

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
  /// A constant if its elements are known, else an input with its type and contents.
  ValueId addOperand(std::string name, const Operand& operand);
  /// A plain number, whose dtype each node that reads it decides.
  ValueId addScalar(WeakScalar scalar);
  void addOutput(std::string name, ValueId value) { program_.addOutput(std::move(name), value); }

  /// Throws for what is provably wrong. An empty name gets a numbered one.
  Checked check(Op op, std::string name, ValueIds inputs, Subgraphs* subgraphs = nullptr);
  ValueIds commit(Checked node);
  /// Both, with the node named in any error.
  ValueIds add(const Op& op, ValueIds inputs);

  Program& program() { return program_; }

 private:
  void resolveScalars(const Op& op, ValueIds& inputs);

  Program program_;
};

}  // namespace stridewise
