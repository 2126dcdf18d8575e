// A band's Huffman code, of at most 15 bits, for deflate's literals and lengths (RFC 1951, 3.2.2).
#pragma once

#include <array>

#include "kernels/math/lanes.h"

namespace spindrift {

inline constexpr int kEndOfBlock = 256;
inline constexpr int kSymbolCount = 286;
inline constexpr int kLongestCode = 15;

// As they go into the stream, the first bit lowest.
struct alignas(8) Bits {
  int value;
  int count;
};

KERNEL_FN Bits first_bit_highest(int value, int count) {
  int reversed = 0;
  for (int bit = 0; bit < count; ++bit) reversed = reversed << 1 | (value >> bit & 1);
  return {reversed, count};
}

// All zero at the start of a picture.
struct BandCode {
  std::array<int, kSymbolCount> counts;
  std::array<int, kSymbolCount> by_count;  // the symbols, rarest first
  std::array<Bits, kSymbolCount> codes;
  // Room to work in. Nodes are numbered as they are made.
  std::array<int, kSymbolCount> node_weights, node_parents, leaf_parents;
  std::array<int, kLongestCode + 2> next_codes;  // by length
};

// Sorts by counting, for each symbol at once, those that come before it.
struct RankSymbols {
  BandCode* bands;
  int band_count;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {band_count * kSymbolCount}; }

  KERNEL_FN void operator()(int item) const {
    BandCode& band = bands[item / kSymbolCount];
    const int symbol = item % kSymbolCount;
    const int own = band.counts[symbol];
    int rank = 0;
    for (int other = 0; other < kSymbolCount; ++other)
      rank += band.counts[other] < own + (other < symbol ? 1 : 0) ? 1 : 0;
    band.by_count[rank] = symbol;
  }
};

// A band has two symbols at the least: a byte or a run, and its end.
struct BuildCodes {
  BandCode* bands;
  int band_count;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {band_count}; }

  KERNEL_FN void operator()(int index) const {
    BandCode& band = bands[index];
    int first = 0;
    while (band.counts[band.by_count[first]] == 0) ++first;
    // Rare symbols count as commoner until the tree is shallow enough, as it is once each has over 1/2584 of the
    // weight. That adds at most a quarter to the total, so a symbol takes under 12 bits on average.
    int total = 0;
    for (const int count : band.counts) total += count;
    int least_weight = max(total >> (kLongestCode - 1), 1);  // most bands then need one try
    while (find_lengths(band, first, least_weight) > kLongestCode) least_weight *= 2;
    assign_codes(band);
  }

 private:
  // With two queues (van Leeuwen 1976), from rank `first` on. Returns the greatest length.
  static KERNEL_FN int find_lengths(BandCode& band, int first, int least_weight) {
    const int root = kSymbolCount - first - 2;
    int leaf = first;
    int node = 0;
    for (int parent = 0; parent <= root; ++parent) {
      int weight = 0;
      for (int child = 0; child < 2; ++child) {
        const int leaf_weight = leaf < kSymbolCount ? max(band.counts[band.by_count[leaf]], least_weight) : INT32_MAX;
        if (node < parent && band.node_weights[node] < leaf_weight) {
          weight += band.node_weights[node];
          band.node_parents[node++] = parent;
        } else {
          weight += leaf_weight;
          band.leaf_parents[leaf++] = parent;
        }
      }
      band.node_weights[parent] = weight;
    }
    std::array<int, kSymbolCount>& depths = band.node_weights;
    depths[root] = 0;
    for (node = root - 1; node >= 0; --node) depths[node] = depths[band.node_parents[node]] + 1;
    for (leaf = first; leaf < kSymbolCount; ++leaf)
      band.codes[band.by_count[leaf]].count = depths[band.leaf_parents[leaf]] + 1;
    return depths[0] + 1;
  }

  // Canonical: shorter codes come first, and those of one length follow their symbols' order.
  static KERNEL_FN void assign_codes(BandCode& band) {
    for (const Bits& code : band.codes) band.next_codes[code.count + 1] += code.count > 0 ? 2 : 0;
    for (int length = 2; length <= kLongestCode; ++length) band.next_codes[length] += 2 * band.next_codes[length - 1];
    for (Bits& code : band.codes) code = first_bit_highest(band.next_codes[code.count]++, code.count);
  }
};

}  // namespace spindrift
