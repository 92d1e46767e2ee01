// A .npy file is read, and what was read survives being written and read again.
#include "tensor/npy.h"

#include <cstring>

#include "harness.h"
#include "kernels/copy/copy.h"

namespace stridewise::fuzz {
namespace {

Tensor fromFile(std::string_view file) {
  return readNpy(file.size(), [&](uint64_t offset, std::span<std::byte> out) {
    require(offset + out.size() <= file.size(), "a read passes the end of the file");
    std::memcpy(out.data(), file.data() + offset, out.size());
  });
}

std::string toFile(const Tensor& tensor) {
  const Tensor dense = kernels::copyOf(tensor);
  return npyHeader(dense.dtype(), dense.shape())
      .append(dense.data<char>(), dense.size() * dense.itemSize());
}

}  // namespace

void exerciseNpy(std::string_view input) {
  const std::string file = toFile(fromFile(input));
  std::string again;
  succeeds([&] { again = toFile(fromFile(file)); });
  require(again == file, "a round trip changed the file");
}

}  // namespace stridewise::fuzz
