// A band's Huffman code for deflate's literals and lengths, built by one block with a thread for each symbol.
// Package-merge (Larmore and Hirschberg 1990) gives the best code of at most 15 bits, in one parallel merge a bit.
#pragma once

#include <array>

#include "kernels/math/bits.h"
#include "kernels/math/lanes.h"
#include "kernels/math/thread_block.h"
#include "kernels/png/deflate_job.h"

namespace spindrift {

// Deflate packs a Huffman code from its highest bit.
KERNEL_FN Bits reverse_bits(int value, int count) {
  int reversed = 0;
  for (int bit = 0; bit < kMaxCodeLength; ++bit) reversed = reversed << 1 | (value >> bit & 1);
  return {reversed >> (kMaxCodeLength - count), count};
}

// A band has two symbols at the least: a byte or a run, and its end.
struct BuildCodes {
  static constexpr int kThreads = 288;  // the symbols, in whole warps
  static constexpr int kMaskWords = kThreads / 32;
  using Block = ThreadBlock<kThreads>;
  using Weights = std::array<int, kThreads + 1>;  // rising, then kUnused

  struct Shared {
    alignas(Quad<int>) std::array<int, kThreads> keys;  // count, then symbol
    Weights leaves;
    std::array<Weights, 2> packages;                                      // of one level, and the next
    std::array<std::array<int, kThreads>, kMaxCodeLength> leaves_before;  // [level][pair of the merged list]
    std::array<int, kThreads> lengths;
    std::array<std::array<int, kMaskWords>, kMaxCodeLength + 1> of_length;  // a bit for each symbol
    std::array<int, kMaxCodeLength + 1> length_counts;
    std::array<int, kBandSegments> segment_bits;
    int used_symbols;
  };

  DeflateJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.band_count()}; }

  KERNEL_FN void operator()(const Block& block, Shared& shared) const {
    const SegmentCounts* segments = job.counts + block.index * kBandSegments;
    const int segment_count = min(job.segment_count() - block.index * kBandSegments, kBandSegments);
    BandCode& band = job.codes[block.index];
    Block::Private<int> ranks;

    block.for_each_thread([&](int symbol) {
      clear(shared, symbol);
      int count = 0;
      for (int i = 0; i < segment_count && symbol < kSymbolCount; ++i) count += segments[i].symbols[symbol];
      shared.keys[symbol] = (count > 0 ? count : kNoCount) << kSymbolBits | symbol;
    });
    block.for_each_thread([&](int symbol) { ranks[symbol] = sort_leaf(shared, symbol); });
    KERNEL_NO_UNROLL
    for (int level = 0; level < kMaxCodeLength; ++level)
      block.for_each_thread([&](int pair) { merge_and_package(shared, level, pair); });
    block.for_each_thread([&](int symbol) {
      const int length = shared.lengths[symbol] = length_of(shared, ranks[symbol]);
      if (length == 0) return;
      atomic_xor(&shared.of_length[length][symbol / 32], static_cast<int>(1U << symbol % 32));
      atomic_add(&shared.length_counts[length], 1);
    });
    block.for_each_thread([&](int thread) {
      if (thread < kSymbolCount) band.codes[thread] = canonical_code(shared, thread);
      if (const int segment = thread / kMaskWords; segment < segment_count)
        atomic_add(&shared.segment_bits[segment], part_of_bits(shared, segments[segment], thread % kMaskWords));
    });
    block.for_each_index(kBandSegments + 1, [&](int segment) {
      int start = segment > 0 ? BandCode::kHeaderBits : 0;
      for (int before = 0; before < kBandSegments; ++before)
        start += before < segment ? shared.segment_bits[before] : 0;
      band.starts[segment] = start;
    });
  }

 private:
  static constexpr int kSymbolBits = 9;
  static constexpr int kNoCount = 1 << 20;  // sorts after every count
  static constexpr int kUnused = 1 << 28;   // and this after every package
  static_assert(kBandSegments * kSegmentGroups * kGroupBytes < kNoCount && kBandSegments * kMaskWords == kThreads);

  static KERNEL_FN void clear(Shared& shared, int thread) {
    shared.packages[0][thread] = kUnused;
    if (thread < kBandSegments) shared.segment_bits[thread] = 0;
    if (thread <= kMaxCodeLength) {
      shared.of_length[thread] = {};
      shared.length_counts[thread] = 0;
    }
    if (thread > 0) return;
    shared.leaves[kThreads] = shared.packages[0][kThreads] = shared.packages[1][kThreads] = kUnused;
    shared.used_symbols = 0;
  }

  // By counting the keys that come before its own. Returns its rank.
  static KERNEL_FN int sort_leaf(Shared& shared, int symbol) {
    const int own = shared.keys[symbol];
    int rank = 0;
    KERNEL_UNROLL_ON_GPU
    for (const int key : shared.keys) rank += logical_shift_right(key - own, 31);
    const bool is_used = own >> kSymbolBits < kNoCount;
    shared.leaves[rank] = is_used ? own >> kSymbolBits : kUnused;
    if (is_used) atomic_add(&shared.used_symbols, 1);
    return rank;
  }

  // Finds two neighbours in the merged list of leaves and packages, by a search along a diagonal of the merge path
  // (Odeh et al. 2012). They make a package of the next level.
  static KERNEL_FN void merge_and_package(Shared& shared, int level, int pair) {
    const Weights& packages = shared.packages[level % 2];
    const int before = 2 * pair;
    int low = max(before - (kThreads - 1), 0);
    const int high = min(before, kThreads - 1);
    KERNEL_UNROLL_ON_GPU
    for (int step = 256; step > 0; step /= 2) {
      const int tried = min(low + step, high);
      if (tried > 0 && shared.leaves[tried - 1] <= packages[before - tried]) low = tried;
    }
    shared.leaves_before[level][pair] = low;
    const int* leaf = &shared.leaves[low];
    const int* package = &packages[before - low];
    const int lightest_two = min(leaf[0] + min(leaf[1], package[0]), package[0] + package[1]);
    shared.packages[1 - level % 2][pair] = min(lightest_two, kUnused);
  }

  // A code has a bit for each level at which its leaf is among the items taken.
  static KERNEL_FN int length_of(const Shared& shared, int rank) {
    int length = 0;
    int pairs = shared.used_symbols - 1;
    for (int level = kMaxCodeLength - 1; level >= 0; --level) {
      const int leaves = shared.leaves_before[level][pairs];
      length += rank < leaves ? 1 : 0;
      pairs = 2 * pairs - leaves;
    }
    return length;
  }

  // Shorter codes come first, and those of one length follow their symbols' order (RFC 1951, 3.2.2).
  static KERNEL_FN Bits canonical_code(const Shared& shared, int symbol) {
    const int length = shared.lengths[symbol];
    int code = 0;
    for (int shorter = 1; shorter < kMaxCodeLength; ++shorter)
      code = shorter < length ? 2 * (code + shared.length_counts[shorter]) : code;
    for (int word = 0; word < kMaskWords; ++word) {
      const unsigned earlier = word < symbol / 32 ? ~0U : word == symbol / 32 ? (1U << symbol % 32) - 1 : 0;
      code += count_ones(shared.of_length[length][word] & earlier);
    }
    return reverse_bits(code, length);
  }

  static KERNEL_FN int part_of_bits(const Shared& shared, const SegmentCounts& counts, int part) {
    int bits = part == 0 ? counts.extra_bits : 0;
    for (int symbol = part; symbol < kSymbolCount; symbol += kMaskWords)
      bits += counts.symbols[symbol] * shared.lengths[symbol];
    return bits;
  }
};

}  // namespace spindrift
