#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "base/text.h"

namespace stridewise {

enum class ErrorCode : uint8_t { Shape, DType, Index, Value, Memory, Model, State };

/// Every failure but `std::bad_alloc`. The message gives the offending values; whoever knows the
/// function or node puts its name in front.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message) : code_(code), message_(std::move(message)) {}

  ErrorCode code() const { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  ErrorCode code_;
  std::string message_;
};

[[noreturn]] void throwError(ErrorCode code, std::initializer_list<TextPart> message);

/// Throws an `Error` whose message is `parts`, printed one after another.
template <class... Parts>
[[noreturn]] void fail(ErrorCode code, const Parts&... parts) {
  throwError(code, {TextPart(parts)...});
}

}  // namespace stridewise
