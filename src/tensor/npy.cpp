#include "tensor/npy.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/error.h"

namespace stridewise {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// NumPy's code for a dtype, without the byte order: "f4".
std::string npyCodeOf(DType dtype) {
  if (dtype == DType::Bool) return "b1";
  return text(isFloat(dtype) ? 'f' : isSignedInteger(dtype) ? 'i' : 'u', itemSize(dtype));
}

/// What `numpy.dtype` takes besides a code and the plain name.
constexpr std::array<std::pair<DType, std::string_view>, 12> kNpyNames{{
    {DType::Bool, " ? bool_ bool8 "},
    {DType::Int8, " b byte "},
    {DType::Int16, " h short "},
    {DType::Int32, " i intc "},
    {DType::Int64, " q longlong l long int int_ p n intp "},
    {DType::UInt8, " B ubyte "},
    {DType::UInt16, " H ushort "},
    {DType::UInt32, " I uintc "},
    {DType::UInt64, " Q ulonglong L ulong uint P N uintp "},
    {DType::Float16, " e half "},
    {DType::Float32, " f single "},
    {DType::Float64, " d double float float_ "},
}};
constexpr std::string_view kNpyNamesOfEitherWidth =
    " l long int int_ p n intp L ulong uint P N uintp ";

struct NpyLayout {
  Type type;
  bool bigEndian = false;
  bool fortranOrder = false;
  /// Of a C long or a pointer, whose width is the writer's: the file's size tells.
  bool isOfEitherWidth = false;
};

/// Reads the header, which is a Python dict literal.
class NpyHeaderParser {
 public:
  explicit NpyHeaderParser(std::string_view header) : rest_(header) {}

  NpyLayout parse() {
    constexpr std::array<std::string_view, 3> kKeys{"descr", "fortran_order", "shape"};
    std::array<bool, 3> seen{};
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      const auto which = static_cast<size_t>(std::ranges::find(kKeys, key) - kKeys.begin());
      if (which == kKeys.size())
        fail(ErrorCode::Value, "the header has the unknown key '", key, "'");
      seen[which] = true;
      expect(":");
      if (which == 0) dtype();
      if (which == 1) order();
      if (which == 2) shape();
      if (!accept(",") && !rest_.starts_with('}')) failExpecting("',' or '}'");
    }
    skipSpace();
    if (!rest_.empty()) failExpecting("its end");
    for (size_t i = 0; i < kKeys.size(); ++i) {
      if (!seen[i]) fail(ErrorCode::Value, "the header has no '", kKeys[i], "'");
    }
    return layout_;
  }

 private:
  [[noreturn]] void failExpecting(std::string_view what) const {
    fail(ErrorCode::Value, "the header is malformed: expected ", what, " at \"",
         rest_.substr(0, 20), '"');
  }

  void skipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) failExpecting(text('\'', token, '\''));
  }

  std::string_view string() {
    accept("u");  // Python 2 wrote its Unicode strings so.
    const char quote = accept("'") ? '\'' : accept("\"") ? '"' : '\0';
    const size_t length = rest_.find(quote);
    if (quote == '\0' || length == std::string_view::npos) failExpecting("a string");
    const std::string_view value = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return value;
  }

  void dtype() {
    if (accept("[") || accept("(")) fail(ErrorCode::Value, "a structured dtype is not supported");
    const std::string_view descr = string();
    const bool hasOrder = descr.find_first_of("<>|=") == 0;
    const std::string_view code = descr.substr(hasOrder ? 1 : 0);
    layout_.bigEndian = descr.starts_with('>');
    // NumPy never writes a dtype as one letter or by name, but the format allows both.
    const std::string word = text(' ', code, ' ');
    layout_.isOfEitherWidth = kNpyNamesOfEitherWidth.find(word) != std::string_view::npos;
    for (const auto& [dtype, names] : kNpyNames) {
      layout_.type.dtype = dtype;
      if (code == npyCodeOf(dtype) || code == text(dtype)) return;
      if (code.find(' ') == std::string_view::npos && names.find(word) != std::string_view::npos) {
        return;
      }
    }
    constexpr std::string_view kKinds = "OcUSVMm";
    constexpr std::array kNames{"object ", "complex ",  "string ",   "string ",
                                "void ",   "datetime ", "timedelta "};
    const size_t kind = code.empty() ? std::string_view::npos : kKinds.find(code[0]);
    fail(ErrorCode::Value, "the ", kind < kNames.size() ? kNames[kind] : "", "dtype '", descr,
         "' is not supported");
  }

  void order() {
    layout_.fortranOrder = accept("True");
    if (!layout_.fortranOrder && !accept("False")) failExpecting("True or False");
  }

  void shape() {
    layout_.type.dims.clear();
    expect("(");
    while (!accept(")")) {
      int64_t size = -1;
      const char* const end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), size).ptr;
      if (size < 0) failExpecting("a size");
      rest_.remove_prefix(static_cast<size_t>(end - rest_.data()));
      accept("L");  // Python 2 wrote its longs so.
      checkRank(layout_.type.rank() + 1);
      layout_.type.dims.push_back(size);
      if (!accept(",") && !rest_.starts_with(')')) failExpecting("',' or ')'");
    }
  }

  std::string_view rest_;
  NpyLayout layout_;
};

void requireNpyBytes(uint64_t size, uint64_t needed) {
  if (size >= needed) return;
  fail(ErrorCode::Value, "the file is truncated: it has ", size, " bytes, and needs ", needed);
}

}  // namespace

Tensor readNpy(uint64_t size, const ReadRange& read) {
  uint64_t offset = 0;
  const auto take = [&](uint64_t count) {
    requireNpyBytes(size, offset + count);
    std::string bytes(static_cast<size_t>(count), '\0');
    read(std::exchange(offset, offset + count), std::as_writable_bytes(std::span(bytes)));
    return bytes;
  };

  if (size == 0) fail(ErrorCode::Value, "the file is empty");
  const std::string magic = take(std::min<uint64_t>(size, kNpyMagic.size()));
  if (!kNpyMagic.starts_with(magic)) fail(ErrorCode::Value, "the file is not in the .npy format");
  const std::string version = take(2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    fail(ErrorCode::Value, "version ", static_cast<uint8_t>(version[0]), '.',
         static_cast<uint8_t>(version[1]), " of the format is not supported");
  }
  uint32_t headerBytes = 0;
  const std::string length = take(version[0] == 1 ? 2 : 4);
  std::memcpy(&headerBytes, length.data(), length.size());
  NpyLayout layout = NpyHeaderParser(take(headerBytes)).parse();

  Extents shape = layout.type.extents();
  // Beside a zero, the product of the other sizes may wrap round; it still ends as zero.
  uint64_t count = 1;
  for (const Index extent : shape) count *= static_cast<uint64_t>(extent);
  if (layout.isOfEitherWidth && count > 0 && size - offset == 4 * count) {
    layout.type.dtype = isSignedInteger(layout.type.dtype) ? DType::Int32 : DType::UInt32;
  }
  const size_t width = itemSize(layout.type.dtype);
  const uint64_t bytes = count * width;
  requireNpyBytes(size, offset + bytes);

  Permutation order;
  for (size_t i = 0; i < shape.size(); ++i) {
    order.push_back(layout.fortranOrder ? shape.size() - 1 - i : i);
  }
  Tensor tensor = Tensor::empty(layout.type.dtype, shape, order);
  const std::span elements(tensor.bytes(), static_cast<size_t>(bytes));
  read(offset, elements);
  for (size_t at = 0; layout.bigEndian && at < elements.size(); at += width) {
    std::ranges::reverse(elements.subspan(at, width));
  }
  return tensor;
}

std::string npyHeader(DType dtype, const Extents& shape) {
  const std::string list = text(shape);
  std::string dict = text("{'descr': '", itemSize(dtype) == 1 ? '|' : '<', npyCodeOf(dtype),
                          "', 'fortran_order': False, 'shape': (", list.substr(1, list.size() - 2),
                          shape.size() == 1 ? "," : "", "), }");
  // NumPy leaves room for the first size to grow to 21 digits, then aligns the elements.
  if (!shape.empty()) dict.append(21 - text(shape[0]).size(), ' ');
  constexpr size_t kPrefixBytes = 10;
  constexpr size_t kAlignment = 64;
  dict.append(kAlignment - (kPrefixBytes + dict.size() + 1) % kAlignment, ' ');
  dict += '\n';
  return text(kNpyMagic, '\1', '\0', static_cast<char>(dict.size()),
              static_cast<char>(dict.size() >> 8), dict);
}

}  // namespace stridewise
