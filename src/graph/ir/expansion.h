#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "graph/ir/expander.h"

namespace stridewise {

/// An operator that is defined by the primitives that it becomes. A graph replaces it as soon as
/// the questions that it asks of its `Expander` can be answered, and then fuses and packs those
/// like any others. One that is left over is expanded whenever it runs.
class Expansion {
 public:
  static constexpr OpTraits kTraits{.impure = true, .checksItself = true};

  /// The dtype of a result while the expansion is put off: a fixed one, or that of an input.
  struct Result {
    Result() = default;
    Result(DType fixed) : dtype(fixed) {}
    static Result like(size_t input) {
      Result result;
      result.input = input;
      return result;
    }

    std::optional<DType> dtype;
    size_t input = 0;
  };
  using Results = SmallVector<Result, 2>;

  /// Type-erased by hand, since `std::function` adds seven functions to the download for each.
  struct Rule {
    Rule() = default;
    Rule(const Rule&) = delete;
    Rule& operator=(const Rule&) = delete;
    virtual ~Rule() = default;
    virtual void write(Expander& expander) const = 0;
  };

  /// `write` takes an `Expander&`, and must own all that it captures.
  template <class Write>
  static std::unique_ptr<const Rule> ruleOf(const Write& write) {
    struct Written final : Rule {
      explicit Written(const Write& given) : function(given) {}
      void write(Expander& expander) const override { function(expander); }
      std::decay_t<Write> function;
    };
    return std::unique_ptr<const Rule>(new Written(write));
  }

  Expansion(std::string_view name, std::unique_ptr<const Rule> rule, Results results)
      : name_(name), rule_(std::move(rule)), results_(std::move(results)) {}

  /// The node's outputs; nothing if it has to wait.
  std::optional<ValueIds> expand(Expander& expander) const;

  std::string_view name() const { return name_; }
  Types infer(Operands in) const;
  void run(Inputs in, Outputs& out) const;

 private:
  std::string name_;
  std::unique_ptr<const Rule> rule_;
  Results results_;
};

}  // namespace stridewise
