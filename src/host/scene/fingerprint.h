// A hash of everything that determines a frame, the same on every machine.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace spindrift {

class Fingerprint {
 public:
  Fingerprint& add(std::string_view bytes);
  Fingerprint& add(double number);
  Fingerprint& add(const Fingerprint& part);
  // T must have no padding, or else a fingerprint of its own.
  template <class T>
  Fingerprint& add(const std::vector<T>& values) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    } else {
      for (const T& value : values) add(value.fingerprint());
    }
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

// A file's contents with their hash, so that a cache keeps the two together.
template <class Contents>
struct Fingerprinted : Contents {
  Fingerprint fingerprint;
};

}  // namespace spindrift
