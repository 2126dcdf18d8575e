// An array that owns its memory on a device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "kernels/device/device.h"

namespace spindrift {

// A buffer that has to grow takes a quarter more than it needs, so that a steady run stops allocating.
template <class Size>
constexpr Size with_room_to_grow(Size size) {
  return size + size / 4;
}

template <class T, Memory Kind = Memory::kDevice>
class Buffer {
 public:
  explicit Buffer(Device& device, std::size_t size = 0) : device_(device) { resize(size); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { release(); }

  // Loses the contents if it has to grow.
  void resize(std::size_t size) {
    if (size > capacity_) {
      const std::size_t capacity = capacity_ == 0 ? size : with_room_to_grow(size);
      release();
      data_ = static_cast<T*>(device_.allocate(Kind, capacity * sizeof(T)));
      capacity_ = capacity;
    }
    size_ = size;
  }

  T* fill_with_zeros(std::size_t size) {
    resize(size);
    if (size > 0) device_.clear(data_, bytes());
    return data_;
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] std::span<T> span() const requires(Kind == Memory::kHost) { return {data_, size_}; }

  // These two wait for the device: they are for set-up and inspection, not for the middle of a frame.
  void assign(std::span<const T> values) {
    resize(values.size());
    device_.upload(data_, values.data(), bytes());
    device_.wait();
  }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size_);
    device_.download(values.data(), data_, bytes());
    device_.wait();
    return values;
  }

 private:
  void release() noexcept {
    if (data_ != nullptr) device_.release(Kind, data_);
    data_ = nullptr;
    size_ = capacity_ = 0;
  }

  Device& device_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

template <class T>
using HostBuffer = Buffer<T, Memory::kHost>;

// Values that the host writes once a frame, sent with no wait.
template <class T>
class StreamedBuffer {
 public:
  explicit StreamedBuffer(Device& device) : device_(device), staged_(device), resident_(device) {}

  void reserve(std::size_t size) {
    staged_.resize(size);
    resident_.resize(size);
  }

  void send(std::span<const T> values) {
    staged_.resize(values.size());
    resident_.resize(values.size());
    std::copy(values.begin(), values.end(), staged_.data());
    device_.upload(resident_.data(), staged_.data(), staged_.bytes());
  }

  [[nodiscard]] const T* data() const { return resident_.data(); }
  [[nodiscard]] int size() const { return static_cast<int>(resident_.size()); }

 private:
  Device& device_;
  HostBuffer<T> staged_;
  Buffer<T> resident_;
};

}  // namespace spindrift
