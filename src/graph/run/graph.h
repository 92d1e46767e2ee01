#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "graph/run/executor.h"
#include "graph/run/signature.h"

namespace stridewise {

struct Feed {
  std::string name;
  Tensor tensor;
};

/// A program that has been checked, inferred and optimised, ready to run.
class Graph {
 public:
  struct Retyped {
    std::string name;
    Type type;
  };

  struct Profile {
    /// What ran. It lasts until the next run.
    const Program* program;
    /// For each of its nodes, each before those of its subgraphs.
    std::vector<double> seconds;
  };

  /// With `Growing`, an output that `isGrowing` is left so, to be fed to the next run. The caller
  /// must not write to it.
  enum class Caches : uint8_t { Copied, Growing };

  /// Throws, naming the node, for what is provably wrong.
  explicit Graph(Model source, bool optimize = true);

  /// What is left after optimisation, for the usual run (see `Signature`).
  const Program& program() const { return usual_.program(); }
  /// Before optimisation for the types of the inputs.
  const Model& source() const { return source_; }
  const Signature& signature() const { return signature_; }

  /// What holds of the outputs in every run in which equal names are equal sizes.
  const std::vector<Type>& outputTypes();

  /// Takes a feed for each input, as `Signature::check` does. Gives the outputs in the program's
  /// order: row-major, and sharing storage with nothing.
  std::vector<Tensor> run(std::span<Tensor> feeds, const Wanted& wanted,
                          const std::vector<std::string>& unknown = {},
                          Caches caches = Caches::Copied);
  /// The same, for all outputs, with each feed looked up by name.
  std::vector<Tensor> run(std::span<const Feed> feeds);

  Profile profile(std::span<Tensor> feeds, const std::vector<std::string>& unknown = {});

  /// A copy with those inputs retyped, inferred and optimised again. It shares the constants.
  Graph withInputs(std::span<const Retyped> inputs) const;

  /// The source with the defaults that such a run does not override as constants.
  Program withDefaults(const Signature::Departures& departures) const;

 private:
  Graph(const Graph& other, std::vector<Type> inputs);

  std::shared_ptr<const Program> prepare();
  Executor compile(const Signature::Departures& departures) const;
  Executor& executorFor(const Signature::Departures& departures);

  bool optimize_;
  Signature signature_;
  Model source_;
  /// `withDefaults` for the usual run, if there are any.
  std::shared_ptr<const Program> defaulted_;
  Executor usual_;
  Recent<std::unique_ptr<Executor>> unusual_;
  std::vector<Type> outputTypes_;
};

}  // namespace stridewise
