#include "host/stages/png_encoder.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "host/io/image.h"
#include "host/io/png.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/math/lanes.h"
#include "kernels/png/crc.h"
#include "kernels/png/deflate.h"
#include "kernels/png/deflate_job.h"
#include "kernels/png/huffman.h"
#include "kernels/png/tokens.h"

namespace spindrift {
namespace {

constexpr int kNumberBytes = 4;  // of a PNG chunk's length, type or CRC, and of an Adler-32

CrcTables make_crc_tables() {
  constexpr unsigned kOne = 0x80000000U;
  constexpr unsigned kByteShift = kOne >> 8;  // x^8
  const auto power = [](unsigned base, int exponent) {
    unsigned product = kOne;
    for (int i = 0; i < exponent; ++i) product = crc_product(product, base);
    return product;
  };
  CrcTables tables{};
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned shift = power(kByteShift, 4 - byte);
    for (unsigned value = 0; value < 256; ++value) tables.slices[byte][value] = crc_product(value, shift);
  }
  unsigned step = power(kByteShift, CrcTables::kPieceBytes);
  for (CrcTables::ByByte& shifts : tables.shifts) {
    unsigned shift = kOne;
    for (unsigned& entry : shifts) entry = std::exchange(shift, crc_product(shift, step));
    step = shift;
  }
  return tables;
}

DeflateJob job_for(const Extent& size, int channels) { return {size.width * channels, size.height}; }

}  // namespace

struct PngEncoder::Buffers {
  Device& device;
  Buffer<Quad<int>> tokens{device};
  Buffer<SegmentCounts> counts{device};
  Buffer<BandCode> codes{device};
  Buffer<int> stream{device};
  StreamedBuffer<CrcTables> crc_tables{device};
  Buffer<StreamSummary> summary{device};
  HostBuffer<StreamSummary> found{device};

  explicit Buffers(Device& owner) : device(owner) {}
};

PngEncoder::PngEncoder(Device& device) : device_(device), buffers_(std::make_unique<Buffers>(device)) {}
PngEncoder::~PngEncoder() = default;

std::size_t PngEncoder::most_bytes(const Extent& size, int channels) {
  return job_for(size, channels).capacity() + 3 * kNumberBytes;
}

std::size_t PngEncoder::bytes_needed(const Extent& size, int channels) {
  const DeflateJob job = job_for(size, channels);
  return job.token_quads() * sizeof(Quad<int>) + job.segment_count() * sizeof(SegmentCounts) +
         job.band_count() * sizeof(BandCode) + job.capacity() + sizeof(int) +
         2 * (sizeof(CrcTables) + sizeof(StreamSummary));
}

void PngEncoder::compress(const ImageView& picture, std::uint8_t* chunk) {
  if (buffers_->crc_tables.size() == 0) buffers_->crc_tables.send(std::array{make_crc_tables()});
  DeflateJob job = job_for({picture.width, picture.height}, picture.channels);
  buffers_->tokens.resize(job.token_quads());
  buffers_->counts.resize(job.segment_count());
  buffers_->codes.resize(job.band_count());
  buffers_->found.resize(1);
  job.tokens = buffers_->tokens.data();
  job.counts = buffers_->counts.data();
  job.codes = buffers_->codes.data();
  job.stream = buffers_->stream.fill_with_zeros(job.capacity() / sizeof(int) + 1);
  job.summary = buffers_->summary.fill_with_zeros(1);
  filtered_bytes_ = job.filtered_bytes();

  const auto* words = reinterpret_cast<const unsigned*>(picture.pixels);
  if (picture.channels == 3) {
    device_.run(FindTokens<3>{words, job});
  } else {
    device_.run(FindTokens<4>{words, job});
  }
  device_.run(BuildCodes{job});
  device_.run(WriteSegments{job});
  device_.run(FindCrc{job, buffers_->crc_tables.data()});
  device_.download(buffers_->found.data(), job.summary, sizeof(StreamSummary));
  expected_size_ = min(expected_size_, job.capacity());
  device_.download(chunk + kNumberBytes, job.stream, expected_size_);
}

// A frame is about the size of the last, so a little more than that was fetched with no wait to learn its own.
std::size_t PngEncoder::finish(std::uint8_t* chunk) {
  const StreamSummary found = *buffers_->found.data();
  std::uint8_t* body = chunk + kNumberBytes;
  const int fetched = std::exchange(expected_size_, found.size + found.size / 16);
  if (fetched < found.size) {
    device_.download(body + fetched, reinterpret_cast<const std::uint8_t*>(buffers_->stream.data()) + fetched,
                     found.size - fetched);
    device_.wait();
  }
  // Adler-32 starts from 1, which each byte adds to the second sum.
  const auto reduced = [](std::size_t sum) { return sum % AdlerSums::kModulus; };
  const std::size_t adler = reduced(found.adler.weighted + filtered_bytes_) << 16 | reduced(found.adler.plain + 1);
  std::uint8_t* end = std::ranges::copy(big_endian(adler), body + found.size).out;
  const std::uint8_t* unchecked = body + found.size - found.size % CrcTables::kPieceBytes;
  std::ranges::copy(big_endian(update_crc(~found.crc, {unchecked, end})), end);
  std::ranges::copy(big_endian(end - body - kNumberBytes), chunk);
  return end + kNumberBytes - chunk;
}

}  // namespace spindrift
