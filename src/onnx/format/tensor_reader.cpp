#include "onnx/format/tensor_reader.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "onnx/format/limits.h"
#include "onnx/format/schema.h"
#include "onnx/format/types.h"
#include "onnx/format/unsupported.h"
#include "onnx/format/wire.h"
#include "ops/matmul/prepack.h"

namespace stridewise::onnx {
namespace {

/// The field that holds elements of this dtype when `raw_data` does not.
uint32_t typedFieldOf(DType dtype) {
  switch (dtype) {
    case DType::Float32:
      return schema::tensor::kFloatData;
    case DType::Float64:
      return schema::tensor::kDoubleData;
    case DType::Int64:
      return schema::tensor::kInt64Data;
    case DType::UInt32:
    case DType::UInt64:
      return schema::tensor::kUInt64Data;
    default:
      return schema::tensor::kInt32Data;
  }
}

/// A run of a tensor's elements.
struct Chunk {
  enum class Kind : uint8_t { Bytes, Varints, InFile };

  Kind kind;
  std::string_view encoded;
  FileRange range{};
};

/// Takes fields from a tensor's message up to the next that holds elements under `tag`.
std::optional<Chunk> takeChunk(std::string_view& message, uint32_t tag) {
  while (const auto field = takeField(message)) {
    if (field->tag == kLeftInFile + tag && field->payload.size() == sizeof(FileRange)) {
      Chunk chunk{Chunk::Kind::InFile, {}};
      std::memcpy(&chunk.range, field->payload.data(), sizeof(FileRange));
      return chunk;
    }
    if (field->tag != tag) continue;
    switch (tag) {
      case schema::tensor::kRawData:
        return Chunk{Chunk::Kind::Bytes, field->bytes()};
      case schema::tensor::kFloatData:
        return Chunk{Chunk::Kind::Bytes, field->repeated(WireType::fixed32)};
      case schema::tensor::kDoubleData:
        return Chunk{Chunk::Kind::Bytes, field->repeated(WireType::fixed64)};
      default:
        return Chunk{Chunk::Kind::Varints, field->repeated(WireType::varint)};
    }
  }
  return std::nullopt;
}

uint64_t decodedBytes(const Chunk& chunk, DType dtype) {
  if (chunk.kind == Chunk::Kind::InFile) return chunk.range.length;
  if (chunk.kind == Chunk::Kind::Bytes) return chunk.encoded.size();
  const auto endsVarint = [](char byte) { return (byte & 0x80) == 0; };
  return static_cast<uint64_t>(std::ranges::count_if(chunk.encoded, endsVarint)) * itemSize(dtype);
}

/// Integers keep their low bits, which is also how float16 is stored.
void decodeVarints(std::string_view encoded, DType dtype, std::byte* out) {
  for (const size_t width = itemSize(dtype); !encoded.empty(); out += width) {
    uint64_t value = takeVarint(encoded);
    if (dtype == DType::Bool) value = value != 0 ? 1 : 0;
    std::memcpy(out, &value, width);
  }
}

uint64_t parseByteCount(std::string_view key, std::string_view digits) {
  uint64_t value = 0;
  const char* const end = std::to_address(digits.end());
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, value);
  if (error != std::errc() || stop != end) {
    fail(ErrorCode::Model, "the ", key, " of its external data is '", digits, "'");
  }
  return value;
}

/// A file packs values of under 8 bits with no regard for rows. This starts each row on a byte.
Tensor withAlignedRows(const Tensor& packed, Extents shape, int bits) {
  const auto rowBits = static_cast<uint64_t>(shape.back()) * static_cast<unsigned>(bits);
  shape.back() = static_cast<Index>(ceilDiv<uint64_t>(rowBits, 8));
  Tensor aligned = emptyWeights(DType::UInt8, shape);
  const uint8_t* bytes = packed.data<uint8_t>();
  for (Index i = 0; i < aligned.size(); ++i) {
    const uint64_t bit = static_cast<uint64_t>(i / shape.back()) * rowBits +
                         static_cast<uint64_t>(i % shape.back()) * 8;
    const auto at = static_cast<Index>(bit / 8);
    const unsigned next = at + 1 < packed.size() ? bytes[at + 1] : 0;
    aligned.data<uint8_t>()[i] = static_cast<uint8_t>((next << 8U | bytes[at]) >> bit % 8);
  }
  return aligned;
}

}  // namespace

/// Everything of a tensor but its elements.
struct TensorReader::Header {
  /// Of what is stored.
  Type type;
  std::optional<Decode> decode;
  /// The shape of a narrow tensor whose rows do not fill whole bytes. It is stored as one row.
  Extents raggedShape;
  bool hasRawData = false;
  bool isExternal = false;
  std::string_view location;
  uint64_t offset = 0;
  std::optional<uint64_t> length;

  explicit Header(std::string_view message) {
    using namespace schema::tensor;
    int64_t code = 0;
    while (const auto field = takeField(message)) {
      if (field->tag == kDims) readDims(field->repeated(WireType::varint));
      if (field->tag == kDataType) code = field->integer();
      if (field->tag == kSegment) unsupported("type segmented tensor");
      if (field->tag == kExternalData) readExternalEntry(field->bytes());
      if (field->tag == kDataLocation) isExternal = field->integer() == 1;
      if (field->tag == kRawData || field->tag == kLeftInFile + kRawData) {
        hasRawData = !field->payload.empty();
      }
    }
    const std::optional<NarrowType> narrow = narrowTypeFromCode(code);
    type.dtype = narrow ? holderOf(*narrow) : dtypeFromCode(code);
    type.checkLimits();
    if (narrow) storeAsBits(*narrow);
  }

  void storeAsBits(NarrowType narrow) {
    const int bits = bitsOf(narrow);
    type.dtype = bits == 16 ? DType::UInt16 : DType::UInt8;
    decode = {narrow, type.rank() > 0 ? type.dims.back().value() : 1};
    if (bits >= 8 || type.rank() == 0) return;
    if (decode->length * bits % 8 == 0) {
      type.dims.back() = decode->length * bits / 8;
      return;
    }
    raggedShape = type.extents();
    const bool isEmpty = std::ranges::count(raggedShape, 0) > 0;
    type.dims = {isEmpty ? 0 : ceilDiv<int64_t>(type.elementCount().value() * bits, 8)};
  }

  void readDims(std::string_view encoded) {
    while (!encoded.empty()) {
      checkRank(type.rank() + 1);
      const auto size = static_cast<int64_t>(takeVarint(encoded));
      if (size < 0) fail(ErrorCode::Model, "a tensor has the size ", size);
      type.dims.push_back(size);
    }
  }

  void readExternalEntry(std::string_view entry) {
    std::string_view key;
    std::string_view value;
    while (const auto field = takeField(entry)) {
      if (field->tag == schema::entry::kKey) key = field->bytes();
      if (field->tag == schema::entry::kValue) value = field->bytes();
    }
    if (key == "location") location = value;
    if (key == "offset") offset = parseByteCount(key, value);
    if (key == "length") length = parseByteCount(key, value);
  }

  uint64_t bytes() const {
    if (std::ranges::any_of(type.dims, [](const Dim& size) { return size.is(0); })) return 0;
    return static_cast<uint64_t>(type.elementCount().value()) * itemSize(type.dtype);
  }

  void requireBytes(uint64_t found) const {
    if (found == bytes()) return;
    fail(ErrorCode::Model, "a tensor of ", type, " needs ", bytes(), " bytes, but has ", found);
  }

  Tensor allocate() const { return emptyWeights(type.dtype, type.extents()); }
};

StoredTensor TensorReader::read(std::string_view message, bool mayBeNarrow) {
  const Header header(message);
  if (header.decode && !mayBeNarrow) refuseNarrowType(header.decode->type);
  Tensor tensor = header.isExternal ? readExternal(header) : readEmbedded(header, message);
  if (header.decode && !header.raggedShape.empty()) {
    tensor = withAlignedRows(tensor, header.raggedShape, bitsOf(header.decode->type));
  }
  return {std::move(tensor), header.decode};
}

Tensor TensorReader::readEmbedded(const Header& header, std::string_view message) {
  const DType dtype = header.type.dtype;
  const uint32_t tag = header.hasRawData ? schema::tensor::kRawData : typedFieldOf(dtype);
  uint64_t found = 0;
  for (std::string_view rest = message; const auto chunk = takeChunk(rest, tag);) {
    if (chunk->kind == Chunk::Kind::InFile) claim(kModelFile, chunk->range);
    found += decodedBytes(*chunk, dtype);
  }
  header.requireBytes(found);

  Tensor tensor = header.allocate();
  std::byte* out = tensor.bytes();
  while (const auto chunk = takeChunk(message, tag)) {
    const auto count = static_cast<size_t>(decodedBytes(*chunk, dtype));
    if (chunk->kind == Chunk::Kind::InFile) {
      files_->read(kModelFile, chunk->range.offset, {out, count});
    } else if (chunk->kind == Chunk::Kind::Varints) {
      decodeVarints(chunk->encoded, dtype, out);
    } else {
      chunk->encoded.copy(reinterpret_cast<char*>(out), count);
    }
    out += count;
  }
  return tensor;
}

Tensor TensorReader::readExternal(const Header& header) {
  if (header.location.empty()) fail(ErrorCode::Model, "its external data has no location");
  const FileRange range{header.offset, header.length.value_or(header.bytes())};
  header.requireBytes(range.length);
  const DType dtype = header.type.dtype;
  Tensor& tensor =
      external_[text(itemSize(dtype), ' ', range.offset, ' ', range.length, ' ', header.location)];
  if (!tensor) {
    claim(header.location, range);
    tensor = header.allocate();
    files_->read(header.location, range.offset,
                 {tensor.bytes(), static_cast<size_t>(range.length)});
  }
  return tensor.reinterpreted(dtype).reshapedView(header.type.extents()).value();
}

void TensorReader::claim(std::string_view location, FileRange range) {
  const uint64_t size = files_->size(location);
  if (range.offset > size || range.length > size - range.offset) {
    fail(ErrorCode::Model, "the file '", location, "' is truncated: it has ", size,
         " bytes, and the tensor needs ", range.length, " from byte ", range.offset);
  }
  uint64_t& claimed = claimedBytes_[std::string(location)];
  claimed += range.length;
  if (claimed / kMaxReadsOfFile > size) {
    fail(ErrorCode::Model, "the tensors in the file '", location,
         "' overlap so much that they are ", "over ", kMaxReadsOfFile, " times its size");
  }
}

}  // namespace stridewise::onnx
