// Plain byte mutations of a model nearly all stop in the reader, so these go field by field.
#include <array>
#include <cmath>
#include <cstring>
#include <protozero/varint.hpp>
#include <random>
#include <vector>

#include "harness.h"
#include "onnx/format/wire.h"
#include "onnx/import/adapter.h"

namespace stridewise::fuzz {
namespace {

using onnx::Field;
using onnx::WireType;

std::string encodeVarint(uint64_t value) {
  std::string bytes;
  protozero::write_varint(std::back_inserter(bytes), value);
  return bytes;
}

std::string encodeMessage(const std::vector<Field>& fields) {
  std::string message;
  for (const auto& [tag, wireType, payload] : fields) {
    message += encodeVarint(uint64_t{tag} << 3 | static_cast<uint64_t>(wireType));
    if (wireType == WireType::length_delimited) message += encodeVarint(payload.size());
    message += payload;
  }
  return message;
}

/// Empty if the bytes are not a message.
std::vector<Field> fieldsOf(std::string_view bytes) {
  std::vector<Field> fields;
  const bool parsed = succeeds([&] {
    while (const auto field = onnx::takeField(bytes)) fields.push_back(*field);
  });
  return parsed ? fields : std::vector<Field>();
}

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  std::string mutate(std::string_view bytes) {
    if (onnx::hasAdapter({}, bytes) || onnx::hasAdapter(onnx::kMicrosoft, bytes))
      return anyOperator();
    std::vector<Field> fields = fieldsOf(bytes);
    if (fields.empty() || below(100) == 0) return mutateBytes(std::string(bytes));
    // Half the time by size, which leads into the graph.
    size_t chosen = below(fields.size());
    if (below(2) == 0) {
      const char* const target = bytes.data() + below(bytes.size());
      for (chosen = 0; fields[chosen].payload.data() + fields[chosen].payload.size() <= target;)
        ++chosen;
    }
    Field& field = fields[chosen];
    std::string payload;
    if (below(30) == 0) {
      fields.erase(fields.begin() + static_cast<Index>(chosen));
    } else if (below(30) == 0) {
      fields.insert(fields.begin() + static_cast<Index>(chosen), Field(field));
    } else if (field.wireType == WireType::varint) {
      field.payload = payload = encodeVarint(static_cast<uint64_t>(awkwardInteger()));
    } else if (field.wireType == WireType::length_delimited) {
      field.payload = payload = mutate(field.payload);
    } else {
      field.payload = payload = withAwkwardElement(std::string(field.payload));
    }
    return encodeMessage(fields);
  }

 private:
  size_t below(size_t count) { return random_() % count; }

  std::string anyOperator() {
    const onnx::Adapters rows = onnx::adapterTables()[below(onnx::adapterTables().size())].rows;
    return std::string(rows[below(rows.size())].opType);
  }

  int64_t awkwardInteger() {
    if (below(3) != 0) return static_cast<int64_t>(below(below(2) == 0 ? 7 : 32)) - 2;
    constexpr std::array kPowers{8, 15, 16, 30, 31, 32, 62, 63};
    const uint64_t near = (uint64_t{1} << kPowers[below(kPowers.size())]) + below(3) - 1;
    return static_cast<int64_t>(below(2) == 0 ? near : -near);
  }

  /// Sets one element of what may be raw int64 or float32 data.
  std::string withAwkwardElement(std::string bytes) {
    constexpr std::array kFloats{0.0F, -1.0F, 0.5F, 3.0F, 1e-30F, 3e9F, 3e38F, INFINITY, NAN};
    const int64_t integer = awkwardInteger();
    const size_t width = bytes.size() % 8 == 0 && below(2) == 0 ? 8 : 4;
    const void* const value =
        width == 8 ? static_cast<const void*>(&integer) : &kFloats[below(kFloats.size())];
    std::memcpy(&bytes[below(bytes.size() / width) * width], value, width);
    return bytes;
  }

  std::string mutateBytes(std::string bytes) {
    const size_t size = bytes.size();
    if (size > 0 && size % 4 == 0 && below(4) != 0) return withAwkwardElement(std::move(bytes));
    bytes.resize(size + 8);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
    return bytes;
  }

  std::minstd_rand random_;
};

}  // namespace

std::string mutateProtobuf(std::string_view message, unsigned seed) {
  return Mutator(seed).mutate(message);
}

}  // namespace stridewise::fuzz
