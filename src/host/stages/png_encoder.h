// Compresses a picture where it was drawn, so that only the compressed bytes come to the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "host/io/image.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"

namespace spindrift {

class PngEncoder {
 public:
  explicit PngEncoder(Device& device);
  ~PngEncoder();

  // The longest IDAT chunk that such a picture can make.
  static std::size_t most_bytes(const Extent& size, int channels);
  // Of the device's memory.
  static std::size_t bytes_needed(const Extent& size, int channels);

  // Queues the work. The pixels are in the device's memory, padded to a whole word, and take at most 150 MB. The IDAT
  // chunk goes to the host's.
  void compress(const ImageView& picture, std::uint8_t* chunk);
  // After the device's next wait: completes the chunk, and returns its size.
  std::size_t finish(std::uint8_t* chunk);

 private:
  struct Buffers;  // so that no kernel's header reaches this one's users

  Device& device_;
  std::unique_ptr<Buffers> buffers_;
  std::size_t filtered_bytes_ = 0;
  int expected_size_ = 0;  // bytes of the stream
};

}  // namespace spindrift
