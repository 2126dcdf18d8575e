#include "host/render/png_stage.h"

#include <utility>

#include "host/io/png.h"

namespace spindrift {
namespace {

constexpr int kNumberBytes = 4;  // of a PNG chunk's length, type or CRC

}  // namespace

std::size_t PngStage::most_bytes(std::size_t picture_bytes, int rows) {
  return DeflateJob::capacity(static_cast<std::int64_t>(picture_bytes) + rows) + kNumberBytes + kNumberBytes;
}

void PngStage::compress(const PictureView& picture, std::uint8_t* chunk) {
  const int row_bytes = picture.width * picture.channels;
  FilteredBytes bytes{nullptr, (row_bytes + 1) * picture.height};
  const int chunk_count = bytes.chunk_count();
  const int band_count = bytes.band_count();
  units_.resize(std::size_t{FilteredBytes::kChunkUnits} * chunk_count);
  bytes.units = units_.data();
  chunk_bits_.resize(chunk_count);
  chunk_starts_.resize(chunk_count);
  found_end_.resize(1);
  const auto capacity = static_cast<int>(DeflateJob::capacity(bytes.size));
  const DeflateJob job{bytes,
                       codes_.fill_with_zeros(band_count),
                       sums_.fill_with_zeros(band_count),
                       chunk_bits_.data(),
                       chunk_starts_.data(),
                       reinterpret_cast<int*>(stream_.fill_with_zeros(capacity / sizeof(Quad<int>))),
                       end_.fill_with_zeros(1)};

  device_.run(FilterRows{picture.pixels, row_bytes, picture.channels, bytes});
  device_.run(CountSymbols{job});
  device_.run(RankSymbols{job.codes, band_count});
  device_.run(BuildCodes{job.codes, band_count});
  device_.run(MeasureChunks{job});
  device_.exclusive_scan(job.chunk_bits, job.chunk_starts, chunk_count);
  device_.run(WriteChunks{job});
  device_.run(FindCrc{stream_.data(), capacity, job.end, kCrcShifts});
  device_.download(found_end_.data(), job.end, sizeof(StreamEnd));
  expected_size_ = min(expected_size_, capacity);
  device_.download(chunk + kNumberBytes, stream_.data(), expected_size_);
}

// A frame is about the size of the last, so a little more than that was fetched with no wait to learn its own.
std::size_t PngStage::finish(std::uint8_t* chunk) {
  const StreamEnd end = *found_end_.data();
  const int fetched = std::exchange(expected_size_, end.size + end.size / 16);
  if (fetched < end.size) {
    device_.download(chunk + kNumberBytes + fetched, reinterpret_cast<const std::uint8_t*>(stream_.data()) + fetched,
                     end.size - fetched);
    device_.wait();
  }
  std::ranges::copy(big_endian(end.size - kNumberBytes), chunk);
  std::ranges::copy(big_endian(end.crc), chunk + kNumberBytes + end.size);
  return end.size + 2 * kNumberBytes;
}

}  // namespace spindrift
