#pragma once

#include <optional>
#include <tuple>

// An operator lists its attributes once, as `auto attributes() { return std::tie(...); }`. From
// that list scripts/generate writes their TypeScript encoder, message_reader.h reads them, and
// attribute_key.h writes the key that finds repeated subexpressions. An attribute is a number,
// bool, enum or string, an optional or list of one, or a struct that has `attributes()` itself.
namespace stridewise {

template <class T>
concept HasAttributes = requires(T& value) { value.attributes(); };

template <class T>
concept OptionalAttribute = requires(T& value) { value.has_value(); };

}  // namespace stridewise
