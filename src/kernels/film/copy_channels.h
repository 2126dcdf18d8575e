// Copies neighbouring channels of the output image into an array of their own, pixel after pixel.
#pragma once

#include <cstdint>

#include "kernels/device/kernel.h"
#include "kernels/math/lanes.h"

namespace spindrift {

template <class T>
struct CopyChannels {
  const T* first;                          // of the top left pixel's channels
  int row_step, pixel_step, channel_step;  // in values
  Extent size;
  int channels;
  T* packed;

  [[nodiscard]] KERNEL_FN Extent extent() const { return size; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const T* from = row_of(first, at.y, row_step);
    T* to = row_of(packed, at.y, size.width * channels);
    for (int channel = 0; channel < channels; ++channel) {
      for (int x = at.x; x < at.x + at.count; ++x)
        to[x * channels + channel] = from[x * pixel_step + channel * channel_step];
    }
  }
};

template <class T>
inline constexpr Extent kCpuTaskItems<CopyChannels<T>> = kStreamingTaskItems;

using CopyByteChannels = CopyChannels<std::uint8_t>;
using CopyFloatChannels = CopyChannels<float>;

}  // namespace spindrift
