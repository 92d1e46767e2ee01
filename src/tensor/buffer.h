#pragma once

#include <cstdint>

#include "base/checked.h"
#include "base/index.h"
#include "tensor/storage.h"

namespace stridewise {

/// Uninitialised, cache-line-aligned scratch memory.
template <class T>
class Buffer {
 public:
  explicit Buffer(int64_t count)
      : storage_(static_cast<uint64_t>(checkedMultiply(count, sizeof(T)))) {}

  T* data() const { return reinterpret_cast<T*>(storage_.data()); }
  T& operator[](Index i) const { return data()[i]; }

 private:
  Storage storage_;
};

}  // namespace stridewise
