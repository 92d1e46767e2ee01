#pragma once

#include <span>
#include <string>
#include <type_traits>

#include "base/element.h"
#include "ops/core/attributes.h"

namespace stridewise {

/// Reads what js/runtime/message.ts writes: one double for each number. Lists and strings start
/// with their length, an optional with 0 or 1; a string's UTF-8 bytes fill the slots after that.
class MessageReader {
 public:
  explicit MessageReader(std::span<const double> slots) : slots_(slots) {}

  bool atEnd() const { return slots_.empty(); }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

  void read(std::string& value);

  template <class T>
  void read(T& value) {
    if constexpr (HasAttributes<T>) {
      std::apply([&](auto&... fields) { (read(fields), ...); }, value.attributes());
    } else if constexpr (std::is_same_v<T, bool>) {
      value = nextSlot() != 0;
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(next<std::underlying_type_t<T>>());
    } else if constexpr (std::is_arithmetic_v<T>) {
      value = convertElement<T>(nextSlot());
    } else if constexpr (OptionalAttribute<T>) {
      value = next<bool>() ? T(next<typename T::value_type>()) : T();
    } else if constexpr (!std::is_empty_v<T>) {
      value.clear();
      for (auto left = next<size_t>(); left > 0; --left) {
        value.push_back(next<typename T::value_type>());
      }
    }
  }

 private:
  double nextSlot();
  std::span<const double> takeSlots(size_t count);

  std::span<const double> slots_;
};

}  // namespace stridewise
