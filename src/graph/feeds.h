#pragma once

#include <span>
#include <string>
#include <vector>

#include "graph/program.h"

namespace stridewise {

struct Feed {
  std::string name;
  Tensor tensor;
};

/// The place of the named input. Throws a `Value` error that lists the inputs.
size_t findInput(const Program& program, const std::string& name);

/// The feeds in the order of the inputs, checked against their dtypes, sizes, bounds and shared
/// names. Missing and unknown ones are listed in one error.
std::vector<Tensor> checkFeeds(const Program& program, std::span<const Feed> feeds);

}  // namespace stridewise
