#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ops/core/attribute_key.h"
#include "ops/core/number_use.h"
#include "ops/core/operand.h"
#include "ops/core/outputs.h"

namespace stridewise {

/// An operator is a plain struct of attributes with:
///
///     static constexpr std::string_view kName;  // its name in the registry
///     auto attributes();                        // ops/core/attributes.h; if it has any
///     Types infer(Operands in) const;           // every dtype and shape rule
///     void run(Inputs in, Outputs& out) const;  // only after `infer` accepted these very inputs
///
/// `infer` takes symbolic sizes and unknown ranks, throws for what is provably wrong, and claims
/// only what holds in every run. `run` takes any strides and, but for `Outputs::mayOverwrite`,
/// changes no input. The optional members are those of `Op` below that name a default.
template <class T>
concept Operator = requires(const T& op, Operands operands, Inputs inputs, Outputs& outputs) {
  { op.infer(operands) } -> std::same_as<Types>;
  op.run(inputs, outputs);
};

/// What an operator may declare as `static constexpr OpTraits kTraits`.
struct OpTraits {
  /// It may give other results each time, so a graph neither folds it nor merges repeats of it.
  bool impure = false;
  /// It takes or gives sequences or optionals (tensor/container.h).
  bool takesContainers = false;
  /// `run` needs no `infer` before it: it checks its inputs, and only calls `Outputs::set`.
  bool checksItself = false;
};

/// Any operator, immutable and cheap to copy.
class Op {
 public:
  template <Operator T>
  Op(T op) : self_(new Model<T>(std::move(op))) {}
  Op(const Op& other) noexcept : self_(other.self_) { ++self_->references; }
  Op(Op&& other) noexcept : self_(std::exchange(other.self_, nullptr)) {}
  Op& operator=(Op other) noexcept {
    std::swap(self_, other.self_);
    return *this;
  }
  ~Op() {
    if (self_ && --self_->references == 0) delete self_;
  }

  Types infer(Operands in) const { return self_->infer(in); }
  void run(Inputs in, Outputs& out) const { self_->run(in, out); }

  /// ONNX's name where one exists. Default: `kName`.
  std::string_view name() const { return self_->name(); }

  /// What it does with a plain number as input `i`. Default: `Element`.
  NumberUse numberUse(size_t i) const { return self_->numberUse(i); }

  /// Whether it only moves the elements of input `i` to its outputs, as Gather does with its data.
  /// Graphs then trace symbolic contents through its `run`. Default: no.
  bool movesInput(size_t i) const { return self_->movesInput(i); }

  /// Whether, having accepted these inputs and inferred `out`, it provably gives back input 0 and
  /// has nothing left to check at run time. Default: no.
  bool isIdentity(Operands in, const Type& out) const { return self_->isIdentity(in, out); }

  /// Whether a float16 input `i` is read as it is, as packed weights are. A model otherwise
  /// computes float16 in float32. Default: no.
  bool keepsNarrow(size_t i) const { return self_->keepsNarrow(i); }

  OpTraits traits() const { return self_->kind->traits; }

  /// Appends bytes that are equal only for operators that compute the same.
  void appendKeyTo(std::string& key) const { self_->appendKeyTo(key); }

  /// The operator, if it is a `T`.
  template <Operator T>
  const T* as() const {
    if (self_->kind != &Model<T>::kKind) return nullptr;
    return &static_cast<const Model<T>&>(*self_).op;
  }

 private:
  /// Its address tells the type of an operator.
  struct Kind {
    OpTraits traits;
  };

  template <class T>
  static constexpr OpTraits traitsOf() {
    if constexpr (requires { T::kTraits; }) return T::kTraits;
    return {};
  }

  struct Concept {
    explicit Concept(const Kind* tag) : kind(tag) {}
    Concept(const Concept&) = delete;
    Concept& operator=(const Concept&) = delete;
    virtual ~Concept() = default;
    virtual Types infer(Operands in) const = 0;
    virtual void run(Inputs in, Outputs& out) const = 0;
    virtual std::string_view name() const = 0;
    virtual NumberUse numberUse(size_t i) const = 0;
    virtual bool movesInput(size_t i) const = 0;
    virtual bool keepsNarrow(size_t i) const = 0;
    virtual bool isIdentity(Operands in, const Type& out) const = 0;
    virtual void appendKeyTo(std::string& key) const = 0;

    const Kind* kind;
    /// Counted here, since a shared_ptr would double the allocations of an eager call.
    mutable size_t references = 1;
  };

  template <class T>
  struct Model final : Concept {
    static constexpr Kind kKind{traitsOf<T>()};

    explicit Model(T value) : Concept(&kKind), op(std::move(value)) {}
    Types infer(Operands in) const override { return op.infer(in); }
    void run(Inputs in, Outputs& out) const override { op.run(in, out); }
    std::string_view name() const override {
      if constexpr (requires { op.name(); }) {
        return op.name();
      } else {
        return T::kName;
      }
    }
    NumberUse numberUse([[maybe_unused]] size_t i) const override {
      if constexpr (requires { op.numberUse(i); }) return op.numberUse(i);
      return NumberUse::Element;
    }
    bool movesInput([[maybe_unused]] size_t i) const override {
      if constexpr (requires { op.movesInput(i); }) return op.movesInput(i);
      return false;
    }
    bool keepsNarrow([[maybe_unused]] size_t i) const override {
      if constexpr (requires { op.keepsNarrow(i); }) return op.keepsNarrow(i);
      return false;
    }
    bool isIdentity([[maybe_unused]] Operands in, [[maybe_unused]] const Type& out) const override {
      if constexpr (requires { op.isIdentity(in, out); }) return op.isIdentity(in, out);
      return false;
    }
    void appendKeyTo(std::string& key) const override {
      // One that does not list its attributes equals only itself.
      constexpr bool kListed = HasAttributes<T> || std::is_empty_v<T>;
      appendKey(key, reinterpret_cast<uintptr_t>(kListed ? static_cast<const void*>(kind) : this));
      if constexpr (kListed) appendKey(key, op);
    }

    T op;
  };

  const Concept* self_;
};

}  // namespace stridewise
