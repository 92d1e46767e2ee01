#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tensor/tensor.h"

/// libFuzzer's own mutation of bytes.
extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t maxSize);

namespace stridewise::fuzz {

// The targets. Each may throw `Error` and `std::bad_alloc`; any other exception, a sanitizer's
// report, a hang or storage left alive is a finding.
void exerciseIndex(std::string_view input);
void exerciseNpy(std::string_view input);
void exerciseOnnx(std::string_view input);

/// Changes one field of a protocol buffer, and keeps the lengths around it right.
std::string mutateProtobuf(std::string_view message, unsigned seed);

/// Runs `step`, and says whether it finished without an error of those two kinds.
bool succeeds(const std::function<void()>& step);

/// Aborts with the message unless `holds`.
void require(bool holds, std::string_view message);

/// A tensor of small values, zeros and negative ones among them.
Tensor patterned(DType dtype, const Extents& shape);

}  // namespace stridewise::fuzz
