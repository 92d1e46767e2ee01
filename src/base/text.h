#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace stridewise {

// A type becomes printable by overloading `appendText` in this namespace.
void appendText(std::string& out, std::string_view value);
void appendText(std::string& out, int64_t value);
void appendText(std::string& out, uint64_t value);
void appendText(std::string& out, double value);

template <std::integral T>
void appendText(std::string& out, T value) {
  if constexpr (std::same_as<T, char>) {
    out += value;
  } else if constexpr (std::signed_integral<T>) {
    appendText(out, static_cast<int64_t>(value));
  } else {
    appendText(out, static_cast<uint64_t>(value));
  }
}

/// Lists print as "[1, 2, 3]".
template <class List>
  requires(requires(const List& list) { list.begin(); } &&
           !std::convertible_to<List, std::string_view>)
void appendText(std::string& out, const List& list) {
  std::string_view separator;
  out += '[';
  for (const auto& element : list) {
    out += separator;
    appendText(out, element);
    separator = ", ";
  }
  out += ']';
}

/// A borrowed printable value. Erasing its type keeps each error site to a few instructions.
class TextPart {
 public:
  TextPart(const char* literal) : value_(literal), append_(appendLiteral) {}

  template <class T>
    requires(!std::is_array_v<T>)
  TextPart(const T& value)
      : value_(&value), append_([](std::string& out, const void* erased) {
          appendText(out, *static_cast<const T*>(erased));
        }) {}

  void appendTo(std::string& out) const { append_(out, value_); }

 private:
  static void appendLiteral(std::string& out, const void* literal);

  const void* value_;
  void (*append_)(std::string&, const void*);
};

std::string joinText(std::initializer_list<TextPart> parts);

/// Prints its arguments one after another.
template <class... Parts>
std::string text(const Parts&... parts) {
  return joinText({TextPart(parts)...});
}

}  // namespace stridewise
