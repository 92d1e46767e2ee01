#pragma once

#include <string>
#include <type_traits>

#include "ops/core/attributes.h"

namespace stridewise {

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
