// Compresses a picture where it was drawn, so that only the compressed bytes come to the host.
#pragma once

#include "host/io/picture.h"
#include "kernels/buffer.h"

namespace spindrift {

class PngStage {
 public:
  explicit PngStage(Device& device)
      : device_(device),
        units_(device),
        codes_(device),
        sums_(device),
        chunk_bits_(device),
        chunk_starts_(device),
        stream_(device),
        end_(device),
        found_end_(device) {}

  // The longest IDAT chunk that a picture of so many bytes and rows can make.
  static std::size_t most_bytes(std::size_t picture_bytes, int rows);

  // Queues the work. The pixels are in the device's memory, and take at most 150 MB. The IDAT chunk goes to the host's.
  void compress(const PictureView& picture, std::uint8_t* chunk);
  // After the device's next wait: completes the chunk, and returns its size.
  std::size_t finish(std::uint8_t* chunk);

 private:
  Device& device_;
  Buffer<Quad<int>> units_;
  Buffer<BandCode> codes_;
  Buffer<AdlerSums> sums_;
  Buffer<int> chunk_bits_;
  Buffer<int> chunk_starts_;
  Buffer<Quad<int>> stream_;
  Buffer<StreamEnd> end_;
  HostBuffer<StreamEnd> found_end_;
  int expected_size_ = 0;  // bytes of the stream
};

}  // namespace spindrift
