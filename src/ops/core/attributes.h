#pragma once

#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>

#include "base/element.h"

// An operator lists its attributes once, as `auto attributes() { return std::tie(...); }`. From
// that list they are read from JavaScript, and written as the key that finds repeated
// subexpressions. An attribute is a number, bool, enum or string, an optional or list of one, or a
// struct that has `attributes()` itself.
namespace stridewise {

template <class T>
concept HasAttributes = requires(T& value) { value.attributes(); };

template <class T>
concept OptionalAttribute = requires(T& value) { value.has_value(); };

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

/// Appends bytes that are equal exactly when the attributes are.
template <class T>
void appendKey(std::string& key, const T& value) {
  if constexpr (HasAttributes<T>) {
    // `attributes()` is not const, so that one list serves reading too.
    std::apply(
        [&](const auto&... fields) { (appendKey(key, fields), ...); },
        const_cast<T&>(value).attributes());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    key.append(reinterpret_cast<const char*>(&value), sizeof(T));
  } else if constexpr (OptionalAttribute<T>) {
    appendKey(key, value.has_value());
    if (value) appendKey(key, *value);
  } else if constexpr (!std::is_empty_v<T>) {
    appendKey(key, value.size());
    for (const auto& element : value) appendKey(key, element);
  }
}

}  // namespace stridewise
