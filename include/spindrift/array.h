// Pixels that own their memory, on the host or on a GPU.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

namespace spindrift {

// In rows from the top, with each pixel's channels together and no padding. Copies share the values, which last as long
// as any of them. They are complete: no work that writes them is still queued.
template <class T>
struct Array {
  std::shared_ptr<T> values;  // null for an array that was not made
  int height = 0, width = 0, channels = 0;
  std::optional<int> gpu = {};  // CUDA's number for the one that holds them; unset for the host

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(height) * width * channels; }
};

}  // namespace spindrift
