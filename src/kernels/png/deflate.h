// Writes a segment's tokens in its band's code: first to shared memory, then in whole words to the stream.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/math/lanes.h"
#include "kernels/math/thread_block.h"
#include "kernels/png/deflate_job.h"
#include "kernels/png/huffman.h"

namespace spindrift {

struct WriteSegments {
  using Block = ThreadBlock<kSegmentGroups>;
  static constexpr int kMaxBits =
      DeflateJob::kPrefixBits + BandCode::kHeaderBits + (kSegmentGroups * kGroupBytes + 1) * kMaxCodeLength;

  struct Shared {
    std::array<Bits, Token::kCount> codes;
    std::array<int, kMaxBits / 32 + 3> words;  // from the one in which the segment starts
    BlockScan<kSegmentGroups> group_bits;
    int band_start;  // bits
  };

  DeflateJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.segment_count()}; }

  KERNEL_FN void operator()(const Block& block, Shared& shared) const {
    const int segment = block.index;
    const int band = segment / kBandSegments;
    const BandCode& code = job.codes[band];
    Block::Private<CodedGroup> groups;

    block.for_each_index(Token::kCount, [&](int token) {
      shared.codes[token] = token < kSymbolCount ? code.codes[token] : Token::bits_in(token);
      if (token == 0) shared.band_start = DeflateJob::kPrefixBits;
    });
    block.for_each_index(band, [&](int before) { atomic_add(&shared.band_start, job.codes[before].starts.back()); });
    const int start = shared.band_start + code.starts[segment % kBandSegments];
    const int end = shared.band_start + code.starts[segment % kBandSegments + 1];
    const int first_word = segment == 0 ? 0 : start / 32;
    const int word_count = (end + 31) / 32 - first_word;
    block.for_each_index(word_count, [&](int word) { shared.words[word] = 0; });
    block.for_each_thread(
        [&](int group) { shared.group_bits.set(group, encode_group(shared, segment, group, groups[group])); });
    shared.group_bits.run(block);

    block.for_each_thread([&](int group) {
      int position = start - 32 * first_word;
      if (segment % kBandSegments == 0) {
        write_header(shared, band, group, position);
        position += BandCode::kHeaderBits;
      }
      BitWriter writer(shared, position + shared.group_bits.sum_before(group));
      KERNEL_UNROLL_ON_GPU
      for (const Bits& bits : groups[group]) writer.put(bits);
      if (group == kSegmentGroups - 1 && job.ends_band(segment)) writer.put(shared.codes[kEndOfBlock]);
      writer.flush();
    });
    block.for_each_index(word_count, [&](int word) {
      int* out = job.stream + first_word + word;
      if (word > 0 && word < word_count - 1) {
        *out = shared.words[word];
        return;
      }
      atomic_xor(out, shared.words[word]);  // a neighbour has the rest of it
      if (word == 0 && segment + 1 == job.segment_count()) job.summary->size = (end + 7) / 8;
    });
  }

 private:
  using CodedGroup = std::array<Bits, kGroupBytes / 2>;  // two tokens each

  // Atomically, since a thread shares its first and last words with others.
  class BitWriter {
   public:
    KERNEL_FN BitWriter(Shared& shared, unsigned position)
        : word_(&shared.words[position / 32]), used_(position % 32) {}

    // At most 31 bits.
    KERNEL_FN void put(const Bits& bits) {
      const std::uint64_t shifted = std::uint64_t{static_cast<unsigned>(bits.value)} << used_;
      pending_ |= static_cast<unsigned>(shifted);
      used_ += bits.count;
      if (used_ < 32) return;
      atomic_xor(word_++, static_cast<int>(pending_));
      pending_ = static_cast<unsigned>(shifted >> 32);
      used_ -= 32;
    }

    KERNEL_FN void flush() const {
      if (pending_ != 0) atomic_xor(word_, static_cast<int>(pending_));
    }

   private:
    int* word_;
    unsigned used_;
    unsigned pending_ = 0;
  };

  // Returns the number of bits.
  KERNEL_FN int encode_group(const Shared& shared, int segment, int group, CodedGroup& coded) const {
    int total = 0;
    const auto code_two = [&](unsigned tokens) {
      const Bits first = shared.codes[tokens & 0xFFFF];
      const Bits second = shared.codes[tokens >> 16];
      const int count = first.count + second.count;
      total += count;
      return Bits{first.value | second.value << first.count, count};
    };
    KERNEL_UNROLL_ON_GPU
    for (int quad = 0; quad < Token::kQuadsPerGroup; ++quad) {
      const Quad<int> tokens = job.token_quad(segment, group, quad);
      coded[4 * quad] = code_two(tokens.x);
      coded[4 * quad + 1] = code_two(tokens.y);
      coded[4 * quad + 2] = code_two(tokens.z);
      coded[4 * quad + 3] = code_two(tokens.w);
    }
    return total;
  }

  // This thread's part of a deflate block's header (RFC 1951, 3.2.7), and before the first, of the stream's.
  KERNEL_FN void write_header(Shared& shared, int band, int thread, int position) const {
    for (int i = thread; i < BandCode::kLengthCount; i += kSegmentGroups) {
      BitWriter writer(shared, position + BandCode::kLengthsStart + 4 * i);
      writer.put(reverse_bits(i < kSymbolCount ? shared.codes[i].count : 1, 4));
      writer.flush();
    }
    if (thread > 0) return;
    BitWriter writer(shared, band == 0 ? 0 : position);
    if (band == 0) {
      writer.put({'I' | 'D' << 8 | 'A' << 16, 24});
      writer.put({'T' | 0x78 << 8 | 0x01 << 16, 24});  // deflate, with a window of 32 KiB
    }
    constexpr int kDynamicCodes = 2;
    writer.put({(band + 1 == job.band_count() ? 1 : 0) | kDynamicCodes << 1, 3});
    writer.put({kSymbolCount - 257, 5});
    writer.put({BandCode::kLengthCount - kSymbolCount - 1, 5});
    writer.put({BandCode::kLengthSymbols - 4, 4});
    // Three bits each, so in octal: none for the three kinds of repeat, then four for each of the 16 lengths.
    writer.put({0, 9});
    writer.put({044444444, 24});
    writer.put({044444444, 24});
    writer.flush();
  }
};

}  // namespace spindrift
