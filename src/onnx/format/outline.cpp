#include "onnx/format/outline.h"

#include <algorithm>
#include <iterator>
#include <protozero/varint.hpp>

#include "base/error.h"
#include "onnx/format/limits.h"
#include "onnx/format/schema.h"
#include "onnx/format/wire.h"

namespace stridewise::onnx {
namespace {

/// The messages on the way to the elements of a tensor.
enum class Part : uint8_t { Model, Graph, Node, Attribute, Tensor, Elements, Other };

Part partAt(Part parent, uint32_t tag) {
  switch (parent) {
    case Part::Model:
      return tag == schema::model::kGraph ? Part::Graph : Part::Other;
    case Part::Graph:
      if (tag == schema::graph::kNode) return Part::Node;
      return tag == schema::graph::kInitializer ? Part::Tensor : Part::Other;
    case Part::Node:
      return tag == schema::node::kAttribute ? Part::Attribute : Part::Other;
    case Part::Attribute:
      if (tag == schema::attribute::kGraph) return Part::Graph;
      return tag == schema::attribute::kTensor ? Part::Tensor : Part::Other;
    default:
      using namespace schema::tensor;
      return tag == kRawData || tag == kFloatData || tag == kDoubleData ? Part::Elements
                                                                        : Part::Other;
  }
}

/// js/formats/lookalikes.ts names what the file is instead.
void checkFirstByte(std::string_view start) {
  if (start.empty()) fail(ErrorCode::Model, "the file is empty");
  // The keys of ir_version to opset_import, metadata_props, training_info and functions.
  if (std::string_view("\x08\x12\x1A\x22\x28\x32\x3A\x42\x72\xA2\xCA").find(start[0]) ==
      std::string_view::npos) {
    fail(ErrorCode::Model, "the file is not an ONNX model");
  }
}

class Outliner {
 public:
  explicit Outliner(Files& files) : files_(&files), size_(files.size(kModelFile)) {}

  std::string run() && {
    if (size_ > kMaxModelBytes) {
      fail(ErrorCode::Memory, "the file has ", size_, " bytes; the limit is ", kMaxModelBytes);
    }
    checkFirstByte(peek(0, size_, kWindowBytes));
    copyMessage(Part::Model, 0, size_, 0);
    return std::move(outline_);
  }

 private:
  static constexpr size_t kWindowBytes = 8192;
  /// A smaller field is not worth a read of its own.
  static constexpr size_t kLargeBytes = 2048;
  /// A subgraph lies in an attribute of a node, and a tensor may too.
  static constexpr size_t kMaxNesting = 3 * (kMaxSubgraphDepth + 2);

  /// Up to `count` bytes from `offset`, short of `end`. Valid until the next call.
  std::string_view peek(uint64_t offset, uint64_t end, size_t count) {
    count = static_cast<size_t>(std::min<uint64_t>(count, end - offset));
    if (offset < windowOffset_ || offset + count > windowOffset_ + window_.size()) {
      window_.clear();
      windowOffset_ = offset;
      readOnto(window_, offset, std::min<uint64_t>(kWindowBytes, size_ - offset));
    }
    return std::string_view(window_).substr(static_cast<size_t>(offset - windowOffset_), count);
  }

  void readOnto(std::string& out, uint64_t offset, uint64_t count) {
    const size_t start = out.size();
    if (count > out.max_size() - start) throw std::bad_alloc();
    out.resize(start + static_cast<size_t>(count));
    files_->read(kModelFile, offset, std::as_writable_bytes(std::span(out).subspan(start)));
  }

  void appendKey(uint32_t tag) {
    protozero::write_varint(std::back_inserter(outline_),
                            uint64_t{tag} << 3 | static_cast<uint64_t>(WireType::length_delimited));
  }

  void copyMessage(Part part, uint64_t offset, uint64_t end, size_t nesting) {
    while (offset < end) {
      std::string_view bytes = peek(offset, end, FieldHeader::kMaxBytes);
      const size_t peeked = bytes.size();
      const FieldHeader field = takeFieldHeader(bytes);
      const uint64_t payload = offset + (peeked - bytes.size());
      if (field.payloadBytes > end - payload) {
        fail(ErrorCode::Model, "the file is ", end == size_ ? "truncated" : "corrupt", ": at byte ",
             payload, " a field needs ", field.payloadBytes, " bytes, and ", end - payload,
             " are left");
      }
      const uint64_t next = payload + field.payloadBytes;
      const Part inner = partAt(part, field.tag);
      if (field.payloadBytes < kLargeBytes) {
        outline_ += peek(offset, next, kWindowBytes);
      } else if (inner == Part::Other || nesting == kMaxNesting) {
        readOnto(outline_, offset, next - offset);
      } else if (inner == Part::Elements) {
        const FileRange range{payload, field.payloadBytes};
        appendKey(kLeftInFile + field.tag);
        outline_ += static_cast<char>(sizeof range);
        outline_.append(reinterpret_cast<const char*>(&range), sizeof range);
      } else {
        appendKey(field.tag);
        copyWithLength(inner, payload, next, nesting + 1);
      }
      offset = next;
    }
  }

  /// The length is known last, so it goes into a varint padded to five bytes.
  void copyWithLength(Part part, uint64_t offset, uint64_t end, size_t nesting) {
    constexpr size_t kLengthBytes = 5;
    const size_t start = outline_.size();
    outline_.append(kLengthBytes, '\0');
    copyMessage(part, offset, end, nesting);
    size_t length = outline_.size() - start - kLengthBytes;
    for (size_t i = 0; i < kLengthBytes; ++i, length >>= 7) {
      outline_[start + i] = static_cast<char>((length & 0x7F) | (i + 1 < kLengthBytes ? 0x80 : 0));
    }
  }

  Files* files_;
  uint64_t size_;
  std::string window_;
  uint64_t windowOffset_ = 0;
  std::string outline_;
};

}  // namespace

std::string readOutline(Files& files) { return Outliner(files).run(); }

}  // namespace stridewise::onnx
