#include "base/text.h"

#include <array>
#include <cstdio>

namespace stridewise {

void appendText(std::string& out, std::string_view value) { out += value; }

void appendText(std::string& out, int64_t value) { out += std::to_string(value); }

void appendText(std::string& out, uint64_t value) { out += std::to_string(value); }

void appendText(std::string& out, double value) {
  // std::to_chars would add over 100 kB of tables to the wasm module.
  std::array<char, 32> digits{};
  const int length = std::snprintf(digits.data(), digits.size(), "%.15g", value);
  out.append(digits.data(), static_cast<size_t>(length));
}

void TextPart::appendLiteral(std::string& out, const void* literal) {
  out += static_cast<const char*>(literal);
}

std::string joinText(std::initializer_list<TextPart> parts) {
  std::string out;
  for (const TextPart& part : parts) part.appendTo(out);
  return out;
}

}  // namespace stridewise
