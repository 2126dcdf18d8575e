// Filtered bytes to the body of an IDAT chunk: a zlib stream (RFC 1950) with one deflate block (RFC 1951) a band.
// Each chunk counts its symbols, measures them in its band's code and, after a scan, writes them where they belong.
#pragma once

#include "kernels/png/checksums.h"
#include "kernels/png/huffman.h"

namespace spindrift {

// A literal, or the length of a run of the byte before, with the bits that follow its code.
struct Symbol {
  int number;
  Bits extra;
};

// RFC 1951, 3.2.5. The last extra bit is the code of distance 1, which is 0.
KERNEL_FN Symbol run_symbol(int length) {
  static_assert(kChunkBytes < 258, "the longest length is a special case");
  const int beyond = length - 3;
  int bits = 0;
  while (beyond >> bits >= 8) ++bits;
  return {kEndOfBlock + 1 + 4 * bits + (beyond >> bits), {beyond & ((1 << bits) - 1), bits + 1}};
}

struct DeflateJob {
  FilteredBytes bytes;
  BandCode* codes;    // [band]
  AdlerSums* sums;    // [band], zero before CountSymbols
  int* chunk_bits;    // [chunk]
  int* chunk_starts;  // their exclusive scan
  int* stream;        // zero before WriteChunks
  StreamEnd* end;

  [[nodiscard]] KERNEL_FN bool ends_band(int chunk) const {
    return (chunk + 1) % kBandChunks == 0 || chunk + 1 == bytes.chunk_count();
  }

  template <class Visit>
  KERNEL_FN void for_each_symbol(int chunk, const Visit& visit) const {
    constexpr int kShortestRun = 5;  // in dither, a shorter one takes more bits than its literals
    int last = bytes.byte_before(chunk);
    int repeats = 0;
    const auto end_run = [&] {
      if (repeats >= kShortestRun) return visit(run_symbol(repeats));
      for (int i = 0; i < repeats; ++i) visit(Symbol{last, {}});
    };
    bytes.for_each_byte(chunk, [&](int byte) {
      if (byte == last) {
        ++repeats;
        return;
      }
      end_run();
      visit(Symbol{byte, {}});
      last = byte;
      repeats = 0;
    });
    end_run();
    if (ends_band(chunk)) visit(Symbol{kEndOfBlock, {}});
  }

  // All that a chunk puts in the stream, at most 24 bits at a time.
  template <class Put>
  KERNEL_FN void encode(int chunk, const Put& put) const {
    if (chunk == 0) {
      put(Bits{'I' | 'D' << 8 | 'A' << 16, 24});
      put(Bits{'T' | 0x78 << 8 | 0x01 << 16, 24});  // deflate, with a window of 32 KiB
    }
    const int band = chunk / kBandChunks;
    const BandCode& code = codes[band];
    if (chunk % kBandChunks == 0) begin_block(code, band + 1 == bytes.band_count(), put);
    for_each_symbol(chunk, [&](const Symbol& symbol) {
      const Bits bits = code.codes[symbol.number];
      put(Bits{bits.value | symbol.extra.value << bits.count, bits.count + symbol.extra.count});
    });
  }

  // Bytes that a stream can't pass, in whole chunks: see BuildCodes.
  static constexpr std::int64_t capacity(std::int64_t size) {
    constexpr int kMostBitsPerByte = 12;
    const std::int64_t bands = size / kChunkBytes / kBandChunks + 1;
    return (size * kMostBitsPerByte / 8 / kChunkBytes + bands + 1) * kChunkBytes;
  }

 private:
  // RFC 1951, 3.2.7. Each length is written in four bits: 154 bytes a band are not worth compressing.
  template <class Put>
  static KERNEL_FN void begin_block(const BandCode& code, bool is_last, const Put& put) {
    constexpr int kDynamicCodes = 2;
    constexpr int kLengthSymbols = 19;  // of which the first three in the header are repeats, and unused
    put(Bits{(is_last ? 1 : 0) | kDynamicCodes << 1, 3});
    put(Bits{kSymbolCount - 257, 5});
    put(Bits{1, 5});  // two distances, so that their code is complete
    put(Bits{kLengthSymbols - 4, 4});
    for (int i = 0; i < kLengthSymbols; ++i) put(Bits{i < 3 ? 0 : 4, 3});
    for (int i = 0; i < kSymbolCount + 2; ++i) put(first_bit_highest(i < kSymbolCount ? code.codes[i].count : 1, 4));
  }
};

struct CountSymbols {
  DeflateJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.bytes.chunk_count()}; }

  KERNEL_FN void operator()(int chunk) const {
    const int band = chunk / kBandChunks;
    job.for_each_symbol(chunk, [&](const Symbol& symbol) { atomic_add(&job.codes[band].counts[symbol.number], 1); });
    add_adler_sums(job.sums[band], job.bytes, chunk);
  }
};

struct MeasureChunks {
  DeflateJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.bytes.chunk_count()}; }

  KERNEL_FN void operator()(int chunk) const {
    int total = 0;
    job.encode(chunk, [&](const Bits& bits) { total += bits.count; });
    job.chunk_bits[chunk] = total;
  }
};

struct WriteChunks {
  DeflateJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.bytes.chunk_count()}; }

  KERNEL_FN void operator()(int chunk) const {
    int word = job.chunk_starts[chunk] / 32;
    int held_count = job.chunk_starts[chunk] % 32;
    std::uint64_t held = 0;
    // Atomically, since a chunk shares its first and last words with its neighbours.
    const auto flush = [&] { atomic_xor(job.stream + word, static_cast<int>(held)); };
    const auto put = [&](const Bits& bits) {
      held |= static_cast<std::uint64_t>(bits.value) << held_count;
      held_count += bits.count;
      if (held_count < 32) return;
      flush();
      ++word;
      held >>= 32;
      held_count -= 32;
    };
    job.encode(chunk, put);
    if (chunk + 1 == job.bytes.chunk_count()) {
      put(Bits{0, -held_count & 7});
      const int adler = adler_of(job.sums, job.bytes);
      for (int shift = 24; shift >= 0; shift -= 8) put(Bits{adler >> shift & 0xFF, 8});
      job.end->size = 4 * word + held_count / 8;
    }
    flush();
  }
};

}  // namespace spindrift
