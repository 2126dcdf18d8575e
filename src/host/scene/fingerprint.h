// A hash of everything that determines a frame, the same on every machine.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace spindrift {

class Track;

class Fingerprint {
 public:
  Fingerprint& add(std::string_view bytes);
  Fingerprint& add(double number);
  Fingerprint& add(const Track& track);
  // T must have no padding.
  template <class T>
  Fingerprint& add(const std::vector<T>& values) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      add({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
    } else {
      for (const T& value : values) add(value);
    }
    return *this;
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace spindrift
