#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <utility>

namespace stridewise {

/// A vector whose first `N` elements need no allocation, which keeps small calls off the heap.
template <class T, size_t N>
class SmallVector {
 public:
  using value_type = T;

  // NOLINTNEXTLINE(modernize-use-equals-default): defaulted, `{}` would zero the inline storage.
  SmallVector() {}
  explicit SmallVector(size_t count) : SmallVector() {
    reserve(count);
    for (; size_ < count; ++size_) std::construct_at(end());
  }
  SmallVector(size_t count, const T& value) : SmallVector() { resize(count, value); }
  SmallVector(std::initializer_list<T> values) : SmallVector(values.begin(), values.end()) {}
  template <std::forward_iterator Iterator>
  SmallVector(Iterator first, Iterator last) : SmallVector() {
    append(first, last);
  }
  SmallVector(const SmallVector& other) : SmallVector() {
    if (!copiesAsBlock(other)) append(other.begin(), other.end());
  }
  SmallVector(SmallVector&& other) noexcept { takeFrom(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other && !copiesAsBlock(other)) {
      clear();
      append(other.begin(), other.end());
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      release();
      data_ = inlineData();
      capacity_ = N;
      takeFrom(other);
    }
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t i) { return data_[i]; }
  const T& operator[](size_t i) const { return data_[i]; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void reserve(size_t count) {
    if (count > capacity_) grow(count);
  }
  void push_back(T value) {
    reserve(size_ + 1);
    std::construct_at(end(), std::move(value));
    ++size_;
  }
  /// Adds a default element, to be filled in where it lies.
  T& emplace_back() {
    reserve(size_ + 1);
    new (end()) T;
    return data_[size_++];
  }
  void pop_back() { std::destroy_at(data_ + --size_); }
  void clear() {
    std::destroy(begin(), end());
    size_ = 0;
  }
  void resize(size_t count, const T& value = T()) {
    while (size_ > count) pop_back();
    reserve(count);
    for (; size_ < count; ++size_) std::construct_at(end(), value);
  }
  /// The range must lie outside this vector.
  template <class Iterator>
  void append(Iterator first, Iterator last) {
    reserve(size_ + static_cast<size_t>(std::distance(first, last)));
    for (; first != last; ++first, ++size_) std::construct_at(end(), *first);
  }
  void insertAt(size_t position, T value) {
    push_back(std::move(value));
    for (size_t i = size_ - 1; i > position; --i) std::swap(data_[i], data_[i - 1]);
  }
  void eraseAt(size_t position) {
    std::move(begin() + position + 1, end(), begin() + position);
    pop_back();
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    if (a.size_ != b.size_) return false;
    for (size_t i = 0; i < a.size_; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }

 private:
  T* inlineData() { return reinterpret_cast<T*>(inline_); }

  [[gnu::noinline]] void grow(size_t count) {
    const size_t capacity = std::max(count, capacity_ * 2);
    T* const grown = std::allocator<T>().allocate(capacity);
    std::uninitialized_move(begin(), end(), grown);
    release();
    data_ = grown;
    capacity_ = capacity;
  }

  /// Leaves the members dangling, for the caller to set.
  void release() {
    std::destroy(begin(), end());
    if (capacity_ > N) std::allocator<T>().deallocate(data_, capacity_);
  }

  /// One block of fixed size is quicker to copy than a loop over its elements.
  bool copiesAsBlock(const SmallVector& other) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (other.capacity_ == N) {
        std::memcpy(static_cast<void*>(data_), other.inline_, sizeof(inline_));
        size_ = other.size_;
        return true;
      }
    }
    return false;
  }

  void takeFrom(SmallVector& other) noexcept {
    if (other.capacity_ > N) {
      data_ = std::exchange(other.data_, other.inlineData());
      capacity_ = std::exchange(other.capacity_, N);
    } else if (!copiesAsBlock(other)) {
      std::uninitialized_move(other.begin(), other.end(), data_);
      std::destroy(other.begin(), other.end());
    }
    size_ = std::exchange(other.size_, 0);
  }

  T* data_ = inlineData();
  size_t size_ = 0;
  size_t capacity_ = N;
  alignas(T) std::byte inline_[N * sizeof(T)];
};

}  // namespace stridewise
