// Filters a segment, turns it into literals and runs of the byte before, and counts their symbols in shared memory.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/math/bits.h"
#include "kernels/math/lanes.h"
#include "kernels/math/thread_block.h"
#include "kernels/png/deflate_job.h"
#include "kernels/png/filter.h"

namespace spindrift {

// A run stays within so many groups, and so under deflate's longest length, which is a special case.
inline constexpr int kRunGroups = 8;
static_assert(kRunGroups * kGroupBytes < 258 && kSegmentGroups % kRunGroups == 0);

// RFC 1951, 3.2.5.
struct RunSymbol {
  int symbol;
  Bits extra;  // the last is the code of distance 1, which is 0

  static KERNEL_FN RunSymbol of(int length) {
    const int beyond = length - 3;
    const int bits = max(29 - leading_zeros(beyond), 0);
    return {kEndOfBlock + 1 + 4 * bits + (beyond >> bits), {beyond & ((1 << bits) - 1), bits + 1}};
  }
};

template <int Channels>
struct FindTokens {
  using Block = ThreadBlock<kSegmentGroups>;
  struct Shared {
    SegmentCounts counts;
    std::array<unsigned, kSegmentGroups> equals_previous;
    AdlerSums adler;
  };

  const unsigned* pixels;  // padded to a whole word
  DeflateJob job;

  [[nodiscard]] KERNEL_FN Extent extent() const { return {job.segment_count()}; }

  KERNEL_FN void operator()(const Block& block, Shared& shared) const {
    const int segment = block.index;
    Block::Private<FilteredGroup> groups;
    Block::Private<unsigned> run_starts;
    block.for_each_index(kSymbolCount, [&](int symbol) {
      shared.counts.symbols[symbol] = symbol == kEndOfBlock && job.ends_band(segment) ? 1 : 0;
      if (symbol > 0) return;
      shared.counts.extra_bits = 0;
      shared.adler = {};
    });
    block.for_each_thread([&](int group) {
      const int y = (segment * kSegmentGroups + group) / job.row_groups();
      const int x = (segment * kSegmentGroups + group) % job.row_groups();
      groups[group] = PaethFilter<Channels>{pixels, job.row_bytes, job.height}.filter(x, y);
      shared.equals_previous[group] = groups[group].equals_previous;
      add_adler_sums(shared.adler, groups[group], y * (job.row_bytes + 1) + x * kGroupBytes);
    });
    block.for_each_thread([&](int group) {
      const Runs runs = find_runs(shared, group);
      run_starts[group] = runs.starts;
      write_literals(shared, segment, group, groups[group], groups[group].in_row & ~runs.covered);
    });
    block.for_each_thread([&](int group) {
      for (unsigned starts = run_starts[group]; starts != 0; starts &= starts - 1)
        write_run(shared, segment, group, trailing_zeros(starts));
    });
    block.for_each_index(kSymbolCount, [&](int symbol) {
      job.counts[segment].symbols[symbol] = shared.counts.symbols[symbol];
      if (symbol > 0) return;
      job.counts[segment].extra_bits = shared.counts.extra_bits;
      atomic_add(&job.summary->adler.plain, shared.adler.plain % AdlerSums::kModulus);
      atomic_add(&job.summary->adler.weighted, shared.adler.weighted % AdlerSums::kModulus);
    });
  }

 private:
  // A bit for each byte of a group.
  struct Runs {
    unsigned starts, covered;
  };

  KERNEL_FN void add_adler_sums(AdlerSums& sums, const FilteredGroup& group, int position) const {
    unsigned plain = 0;
    unsigned weighted = 0;
    KERNEL_UNROLL_ON_GPU
    for (const int byte : group.bytes) {
      plain += byte;
      weighted += plain;
    }
    // The last group reaches past the end. One past the image has no sums for this to scale.
    const auto after = static_cast<unsigned>(job.filtered_bytes() - position - kGroupBytes + AdlerSums::kModulus);
    atomic_add(&sums.plain, static_cast<int>(plain));
    atomic_add(&sums.weighted,
               static_cast<int>((weighted + after % AdlerSums::kModulus * plain) % AdlerSums::kModulus));
  }

  // Runs are of five bytes or more: in dither, a shorter one takes more bits than its literals.
  static KERNEL_FN Runs find_runs(const Shared& shared, int group) {
    constexpr int kReach = 4;  // bytes of each neighbour that matter
    const std::uint64_t before = group % kRunGroups > 0 ? shared.equals_previous[group - 1] : 0;
    const std::uint64_t after = (group + 1) % kRunGroups > 0 ? shared.equals_previous[group + 1] : 0;
    const std::uint64_t equals_previous =
        before >> (kGroupBytes - kReach) | (after << kGroupBytes | shared.equals_previous[group]) << kReach;
    const std::uint64_t twos = equals_previous & equals_previous >> 1;
    const std::uint64_t fives = twos & twos >> 2 & equals_previous >> 4;  // each bit starts five
    const std::uint64_t pairs = fives | fives << 1;
    return {static_cast<unsigned>((fives & ~(equals_previous << 1)) >> kReach),
            static_cast<unsigned>((pairs | pairs << 2 | fives << 4) >> kReach)};
  }

  // All other bytes get empty tokens.
  KERNEL_FN void write_literals(Shared& shared, int segment, int group, const FilteredGroup& filtered,
                                unsigned literals) const {
    const auto token = [&](int i) {
      if ((literals >> i & 1) == 0) return Token::kEmpty;
      atomic_add(&shared.counts.symbols[filtered.bytes[i]], 1);
      return filtered.bytes[i];
    };
    const auto word = [&](int i) { return token(2 * i) + (token(2 * i + 1) << 16); };
    KERNEL_UNROLL_ON_GPU
    for (int quad = 0; quad < Token::kQuadsPerGroup; ++quad)
      job.token_quad(segment, group, quad) = {word(4 * quad), word(4 * quad + 1), word(4 * quad + 2),
                                              word(4 * quad + 3)};
  }

  KERNEL_FN void write_run(Shared& shared, int segment, int group, int start) const {
    int length = trailing_zeros(~(shared.equals_previous[group] >> start));
    for (int next = group + 1; next % kRunGroups > 0 && start + length == (next - group) * kGroupBytes; ++next)
      length += trailing_zeros(~shared.equals_previous[next]);
    const RunSymbol run = RunSymbol::of(length);
    atomic_add(&shared.counts.symbols[run.symbol], 1);
    atomic_add(&shared.counts.extra_bits, run.extra.count);
    // Atomically, since a word's other token may be another thread's.
    const auto replace_empty = [&](unsigned byte, int token) {
      Quad<int>& quad = job.token_quad(segment, group + static_cast<int>(byte / kGroupBytes), byte % kGroupBytes / 8);
      atomic_xor(reinterpret_cast<int*>(&quad) + byte / 2 % 4, (token ^ Token::kEmpty) << (byte % 2 * 16));
    };
    replace_empty(start, run.symbol);
    replace_empty(start + 1, Token::of(run.extra));
  }
};

}  // namespace spindrift
