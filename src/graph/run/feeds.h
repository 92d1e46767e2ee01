#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/ir/program.h"

namespace stridewise {

struct Feed {
  std::string name;
  Tensor tensor;
};

/// Finds the inputs of a program by name, without a search through all of them for each.
class InputPlaces {
 public:
  /// Borrows the program's names.
  explicit InputPlaces(const Program& program);

  const std::vector<std::string_view>& names() const { return names_; }
  std::optional<size_t> find(std::string_view name) const;
  /// Throws a `Value` error that lists the inputs.
  size_t require(std::string_view name) const;

 private:
  std::vector<std::string_view> names_;
  std::map<std::string_view, size_t> places_;
};

/// The feeds in the order of the inputs, checked against their dtypes, sizes, bounds and shared
/// names. Missing and unknown ones are listed in one error.
std::vector<Tensor> checkFeeds(const Program& program, std::span<const Feed> feeds);

}  // namespace stridewise
