#pragma once

#include <span>
#include <string>
#include <vector>

#include "graph/run/model.h"

namespace stridewise {

/// The declared inputs of a graph, and what is assumed of their feeds.
///
/// A model is compiled for the usual run: equal names are equal sizes, no axis is empty, scalars
/// are scalars, and defaults stand. Those let inference see through a Reshape, in which a size of 0
/// means another. A run that departs from them gets a program of its own.
class Signature {
 public:
  /// How a run departs from the usual one, as pairs of numbers; empty if it does not.
  using Departures = std::vector<int32_t>;

  Signature(const Model& model, std::vector<Type> types);

  const std::vector<std::string>& names() const { return names_; }
  const std::vector<Type>& types() const { return types_; }
  /// The inputs from here on have defaults.
  size_t requiredCount() const { return requiredCount_; }
  /// Whether the usual run is narrower than what was declared.
  bool assumesSizes() const { return followsOnnx_ && !axes_.empty(); }

  /// Throws a `Value` error that lists the inputs.
  size_t placeOf(std::string_view name) const;

  /// Checks one feed for each input, null where there is none, against its dtype, sizes and bounds.
  /// Missing and `unknown` ones are listed in one error. An optional with no feed is made absent.
  Departures check(std::span<Tensor> feeds, const std::vector<std::string>& unknown) const;

  bool overrides(const Departures& departures, size_t input) const;

  /// What holds of the feeds of every run with those departures.
  std::vector<Type> assumedTypes(const Departures& departures) const;
  /// The same without any assumption about sizes.
  std::vector<Type> loosestTypes(const Departures& departures) const;

 private:
  /// An axis whose size is not known.
  struct OpenAxis {
    size_t input;
    size_t axis;
    /// The first that is declared equal to it, which may be itself.
    int32_t leader;
  };

  void checkCount(std::span<Tensor> feeds, const std::vector<std::string>& unknown) const;
  void checkFeed(size_t input, const Tensor& feed, Departures& departures) const;
  void checkTies(std::span<const Tensor> feeds, Departures& departures) const;
  [[noreturn]] void refuse(ErrorCode code, size_t input, const Tensor& feed,
                           const std::string& detail = {}) const;
  std::vector<Type> typesWithRanks(const Departures& departures) const;

  std::vector<std::string> names_;
  std::vector<Type> types_;
  size_t requiredCount_;
  bool followsOnnx_;
  bool enforcesNames_;
  std::vector<OpenAxis> axes_;
};

}  // namespace stridewise
