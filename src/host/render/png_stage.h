// Compresses a picture where it was drawn, so that only the compressed bytes come to the host.
#pragma once

#include "host/io/picture.h"
#include "kernels/buffer.h"

namespace spindrift {

class PngStage {
 public:
  explicit PngStage(Device& device)
      : device_(device),
        tokens_(device),
        counts_(device),
        codes_(device),
        stream_(device),
        crc_tables_(device),
        summary_(device),
        found_(device) {}

  // The longest IDAT chunk that such a picture can make.
  static std::size_t most_bytes(const Extent& size, int channels);
  // Of the device's memory.
  static std::size_t bytes_needed(const Extent& size, int channels);

  // Queues the work. The pixels are in the device's memory, padded to a whole word, and take at most 150 MB. The IDAT
  // chunk goes to the host's.
  void compress(const PictureView& picture, std::uint8_t* chunk);
  // After the device's next wait: completes the chunk, and returns its size.
  std::size_t finish(std::uint8_t* chunk);

 private:
  Device& device_;
  Buffer<Quad<int>> tokens_;
  Buffer<SegmentCounts> counts_;
  Buffer<BandCode> codes_;
  Buffer<int> stream_;
  StreamedBuffer<CrcTables> crc_tables_;
  Buffer<StreamSummary> summary_;
  HostBuffer<StreamSummary> found_;
  std::size_t filtered_bytes_ = 0;
  int expected_size_ = 0;  // bytes of the stream
};

}  // namespace spindrift
