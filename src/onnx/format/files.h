#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace stridewise::onnx {

/// The location of the model's own file.
inline constexpr std::string_view kModelFile;

/// A model's file and its external data, read by range so that weights go straight into their
/// tensors. Any location but `kModelFile` is a name from the model, and so not to be trusted.
class Files {
 public:
  Files() = default;
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;
  virtual ~Files() = default;

  /// Throws a `Model` error if there is no such file.
  virtual uint64_t size(std::string_view location) = 0;
  /// The range lies within `size(location)`.
  virtual void read(std::string_view location, uint64_t offset, std::span<std::byte> out) = 0;
};

/// A model that is whole in memory. It borrows the bytes.
class ModelBytes final : public Files {
 public:
  explicit ModelBytes(std::string_view bytes) : bytes_(bytes) {}

  uint64_t size(std::string_view location) override;
  void read(std::string_view location, uint64_t offset, std::span<std::byte> out) override;

 private:
  std::string_view bytes_;
};

}  // namespace stridewise::onnx
