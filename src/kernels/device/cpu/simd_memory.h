// Loads and stores for SIMD lanes. Each lane moves its 16-byte record whole and the registers are then transposed,
// which is several times quicker than gathering each word.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "kernels/device/cpu/simd_lanes.h"
#include "kernels/math/lanes.h"

namespace spindrift::SPINDRIFT_ISA {

using LaneSequence = std::make_integer_sequence<int, kLanes>;

// Lane i of the result is lane `Pick(i)` of a, then b.
template <int (*Pick)(int), int... Lane>
KERNEL_FN RawFloats shuffle(RawFloats a, RawFloats b, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, Pick(Lane)...);
}
template <int (*Pick)(int)>
KERNEL_FN Floats shuffle(Floats a, Floats b) {
  return shuffle<Pick>(a.raw, b.raw, LaneSequence{});
}

// Within each group of four lanes: two from `From` in a and b in turn, or two of a and then two of b.
template <int From>
constexpr int alternate_in_groups(int i) {
  return i / 4 * 4 + From + i % 4 / 2 + i % 2 * kLanes;
}
template <int From>
constexpr int join_in_groups(int i) {
  return i / 4 * 4 + From + i % 2 + i % 4 / 2 * kLanes;
}
// Across the whole register.
template <int From>
constexpr int alternate(int i) {
  return From + i / 2 + i % 2 * kLanes;
}
template <int From>
constexpr int every_other(int i) {
  return From + 2 * i;
}

// A 4 by 4 transpose within each group of four lanes.
KERNEL_FN Quad<Floats> transpose(const Quad<Floats>& rows) {
  const Floats low_xy = shuffle<alternate_in_groups<0>>(rows.x, rows.y);
  const Floats high_xy = shuffle<alternate_in_groups<2>>(rows.x, rows.y);
  const Floats low_zw = shuffle<alternate_in_groups<0>>(rows.z, rows.w);
  const Floats high_zw = shuffle<alternate_in_groups<2>>(rows.z, rows.w);
  return {shuffle<join_in_groups<0>>(low_xy, low_zw), shuffle<join_in_groups<2>>(low_xy, low_zw),
          shuffle<join_in_groups<0>>(high_xy, high_zw), shuffle<join_in_groups<2>>(high_xy, high_zw)};
}

template <class T>
KERNEL_FN T read_unaligned(const void* source) {
  decltype(T::raw) raw;
  std::memcpy(&raw, source, sizeof raw);
  return raw;
}
template <class T>
KERNEL_FN void write_unaligned(void* destination, T lanes) {
  std::memcpy(destination, &lanes.raw, sizeof lanes.raw);
}

// The 16 bytes at `address(lane)`, for every lane.
template <class Address>
KERNEL_FN Quad<Floats> read_records(const Address& address) {
  const auto every_fourth = [&](int lane) -> Floats {
    const auto at = [&](int group) { return reinterpret_cast<const float*>(address(lane + 4 * group)); };
#if defined(__AVX512F__)
    __m512 groups = _mm512_castps128_ps512(_mm_loadu_ps(at(0)));
    groups = _mm512_insertf32x4(groups, _mm_loadu_ps(at(1)), 1);
    groups = _mm512_insertf32x4(groups, _mm_loadu_ps(at(2)), 2);
    return _mm512_insertf32x4(groups, _mm_loadu_ps(at(3)), 3);
#elif defined(__AVX2__)
    return _mm256_loadu2_m128(at(1), at(0));
#else
    return read_unaligned<Floats>(at(0));
#endif
  };
  return transpose({every_fourth(0), every_fourth(1), every_fourth(2), every_fourth(3)});
}

template <class Address>
KERNEL_FN void write_records(const Quad<Floats>& records, int count, const Address& address) {
  const Quad<Floats> rows = transpose(records);
  const auto every_fourth = [&](int first, const Floats& groups) {
#pragma GCC unroll 4
    for (int lane = first; lane < kLanes; lane += 4) {
      if (lane < count) std::memcpy(address(lane), reinterpret_cast<const float*>(&groups.raw) + (lane - first), 16);
    }
  };
  every_fourth(0, rows.x);
  every_fourth(1, rows.y);
  every_fourth(2, rows.z);
  every_fourth(3, rows.w);
}

KERNEL_FN Quad<Ints> bits_of(const Quad<Floats>& q) { return {bits_of(q.x), bits_of(q.y), bits_of(q.z), bits_of(q.w)}; }

template <int... Lane>
KERNEL_FN Ints lane_numbers(std::integer_sequence<int, Lane...> /*lanes*/) {
  return RawInts{Lane...};
}
KERNEL_FN Ints lane_numbers() { return lane_numbers(LaneSequence{}); }
KERNEL_FN Ints columns(Items<Floats> at) { return min(lane_numbers(), at.count - 1) + at.x; }

// Lanes as an array that really is in memory: reading them back is cheaper than extracting each from a register.
template <class Lanes>
struct Spilled {
  Lanes lanes;

  explicit KERNEL_FN Spilled(Lanes value) {
#ifdef __AVX512F__
    // By halves: Intel's cores forward nothing from the top of a 64-byte store, and a load would wait for it to land.
    const auto whole = reinterpret<__m512i>(value);
    asm("vmovdqa32 %t1, %0; vmovdqa32 %2, 32+%0" : "=o"(lanes) : "v"(whole), "v"(_mm512_extracti64x4_epi64(whole, 1)));
#else
    lanes = value;
    asm("" : "+m"(lanes));
#endif
  }
  KERNEL_FN auto operator[](int lane) const { return lanes.raw[lane]; }
};

// ---- Gathers, from arrays under 4 GiB

template <class Record>
KERNEL_FN Spilled<Ints> offsets_of(Ints index) {
  return Spilled<Ints>(index << std::countr_zero(sizeof(Record)));
}
KERNEL_FN Quad<Floats> records_at(const void* records, const Spilled<Ints>& offsets) {
  return read_records(
      [&](int lane) { return static_cast<const char*>(records) + static_cast<unsigned>(offsets[lane]); });
}
KERNEL_FN Quad<Floats> gather(const Quad<float>* records, Ints index) {
  return records_at(records, offsets_of<Quad<float>>(index));
}
KERNEL_FN Quad<Ints> gather(const Quad<int>* records, Ints index) {
  return bits_of(records_at(records, offsets_of<Quad<int>>(index)));
}
// Taps of a map advance about evenly along a row of pixels, so it prefetches for the batches that follow. An address
// past the map is harmless.
KERNEL_FN Quad<Ints> gather_with_next(const Pair<int>* records, Ints index) {
  const Spilled<Ints> offsets = offsets_of<Pair<int>>(index);
  const std::ptrdiff_t end = static_cast<unsigned>(offsets[kLanes - 1]);
  const char* last = reinterpret_cast<const char*>(records) + end;
  const std::ptrdiff_t quarter = (end - static_cast<unsigned>(offsets[0])) >> 2;
#pragma GCC unroll 8
  for (const int quarters : {1, 2, 3, 4, 8}) prefetch(last + quarters * quarter);
  return bits_of(records_at(records, offsets));
}
// It reads the next record too.
KERNEL_FN Pair<Ints> gather(const Pair<int>* records, Ints index) {
  const Quad<Ints> words = bits_of(records_at(records, offsets_of<Pair<int>>(index)));
  return {words.x, words.y};
}
KERNEL_FN Pair<Quad<Floats>> gather_two(const Quad<float>* records, Ints index, int step) {
  const Spilled<Ints> offsets = offsets_of<Quad<float>>(index);
  return {records_at(records, offsets), records_at(records + step, offsets)};
}
KERNEL_FN Pair<Quad<Ints>> gather_two_by_two(const Pair<int>* records, Ints index, int step) {
  const Spilled<Ints> offsets = offsets_of<Pair<int>>(index);
  return {bits_of(records_at(records, offsets)), bits_of(records_at(records + step, offsets))};
}

template <class Lanes, class T>
KERNEL_FN Lanes gather_words(const T* words, Ints index) {
  Lanes result{};
  for (int lane = 0; lane < kLanes; ++lane) result.raw[lane] = words[index.raw[lane]];
  return result;
}
KERNEL_FN Ints gather(const int* words, Ints index) { return gather_words<Ints>(words, index); }

KERNEL_FN Floats gather(const float* words, Ints index) { return gather_words<Floats>(words, index); }

// With no branch, which would let the compiler fuse the sums around it in one way near a row's end and in another
// elsewhere.
KERNEL_FN Floats gather(const RowPart& part, Ints index) {
#ifdef __AVX2__
  const auto batch_from = [&](int first) {
    const Mask is_in_row = lane_numbers() < part.row_length - first;
#ifdef __AVX512F__
    return _mm512_maskz_loadu_ps(is_in_row.raw.data, part.row + first);
#else
    return _mm256_maskload_ps(part.row + first, reinterpret<__m256i>(is_in_row.raw.data));
#endif
  };
  const auto low = batch_from(part.first);
  const auto high = batch_from(part.first + kLanes);
  const Ints place = index - part.first;
#ifdef __AVX512F__
  return _mm512_permutex2var_ps(low, place.batch(), high);
#else
  return select(place < kLanes, Floats(_mm256_permutevar8x32_ps(low, place.batch())),
                Floats(_mm256_permutevar8x32_ps(high, place.batch())));
#endif
#else
  return gather(part.row, index);
#endif
}

KERNEL_FN void scatter_add(int* counters, Ints index, Ints amount) {
  const Spilled<Ints> indices(index);
  const Spilled<Ints> amounts(amount);
  for (int lane = 0; lane < kLanes; ++lane)
    counters[indices[lane]] = spindrift::wrapping_sum(counters[indices[lane]], amounts[lane]);
}

// Every lane counts, so the kernel's rows must be whole batches long.
template <std::size_t Size>
KERNEL_FN void append(Mask is_kept, Quad<float>* list, int* count, int capacity,
                      const std::array<Quad<Floats>, Size>& record) {
  const Spilled<Ints> kept(select(is_kept, Ints(1), Ints(0)));
  std::array<int, kLanes + 1> before{};
  for (int lane = 0; lane < kLanes; ++lane) before[lane + 1] = before[lane] + kept[lane];
  const int first = atomic_add(count, before[kLanes]);
  Quad<float> discarded;
  for (std::size_t part = 0; part < Size; ++part) {
    write_records(record[part], kLanes, [&](int lane) {
      const int index = first + before[lane];
      return kept[lane] != 0 && index < capacity ? list + (Size * index + part) : &discarded;
    });
  }
}

// ---- Rows of items

KERNEL_FN Floats load(Items<Floats> at, const float* row) {
  return at.count == kLanes ? read_unaligned<Floats>(row + at.x) : gather_words<Floats>(row, columns(at));
}
KERNEL_FN Ints load(Items<Floats> at, const int* row) {
  return at.count == kLanes ? read_unaligned<Ints>(row + at.x) : gather(row, columns(at));
}
KERNEL_FN Quad<Floats> load(Items<Floats> at, const Quad<float>* row) { return gather(row, columns(at)); }

// Rows of pairs are whole batches long.
template <class T>
KERNEL_FN Pair<Floats> load_pairs(const Pair<T>* pairs) {
  const auto first = read_unaligned<Floats>(pairs);
  const auto second = read_unaligned<Floats>(pairs + kLanes / 2);
  return {shuffle<every_other<0>>(first, second), shuffle<every_other<1>>(first, second)};
}
KERNEL_FN Pair<Floats> load(Items<Floats> at, const Pair<float>* row) { return load_pairs(row + at.x); }
KERNEL_FN Pair<Ints> load(Items<Floats> at, const Pair<int>* row) {
  const Pair<Floats> pairs = load_pairs(row + at.x);
  return {bits_of(pairs.x), bits_of(pairs.y)};
}

template <class T>
KERNEL_FN void store_pairs(Pair<T>* pairs, int count, Floats x, Floats y) {
  const Pair<Floats> woven{shuffle<alternate<0>>(x, y), shuffle<alternate<kLanes / 2>>(x, y)};
  if (count == kLanes) {
    write_unaligned(pairs, woven.x);
    write_unaligned(pairs + kLanes / 2, woven.y);
  } else {
    for (int lane = 0; lane < count; ++lane)
      pairs[lane] = {reinterpret<T>(float{x.raw[lane]}), reinterpret<T>(float{y.raw[lane]})};
  }
}
KERNEL_FN void store(Items<Floats> at, float* row, Floats v) {
  if (at.count == kLanes) return write_unaligned(row + at.x, v);
  for (int lane = 0; lane < at.count; ++lane) row[at.x + lane] = v.raw[lane];
}

KERNEL_FN void store(Items<Floats> at, int* row, Ints v) {
  if (at.count == kLanes) return write_unaligned(row + at.x, v);
  for (int lane = 0; lane < at.count; ++lane) row[at.x + lane] = v.raw[lane];
}
KERNEL_FN void store(Items<Floats> at, Pair<float>* row, const Pair<Floats>& v) {
  store_pairs(row + at.x, at.count, v.x, v.y);
}
KERNEL_FN void store(Items<Floats> at, Pair<int>* row, const Pair<Ints>& v) {
  store_pairs(row + at.x, at.count, float_from_bits(v.x), float_from_bits(v.y));
}
template <int Longest, class Put>
KERNEL_FN void for_each_run(Items<Floats> at, const Pair<Ints>& v, const Put& put) {
  constexpr int kRun = std::min(Longest, kLanes);
  std::array<std::array<Pair<int>, kRun>, kLanes / kRun> runs;
  store_pairs(reinterpret_cast<Pair<int>*>(&runs), kLanes, float_from_bits(v.x), float_from_bits(v.y));
  int lane = 0;
  for (; lane + kRun <= at.count; lane += kRun) put(at.x + lane, runs[lane / kRun]);
  for (; lane < at.count; ++lane) put(at.x + lane, std::array{runs[lane / kRun][lane % kRun]});
}
KERNEL_FN void store(Items<Floats> at, Quad<float>* row, const Quad<Floats>& v) {
  write_records(v, at.count, [&](int lane) { return row + at.x + lane; });
}
KERNEL_FN void store(Items<Floats> at, Quad<int>* row, const Quad<Ints>& v) {
  write_records({float_from_bits(v.x), float_from_bits(v.y), float_from_bits(v.z), float_from_bits(v.w)}, at.count,
                [&](int lane) { return row + at.x + lane; });
}

KERNEL_FN void store_rgb(Items<Floats> at, std::uint8_t* row, Ints rgb) {
  std::uint8_t* out = row_of(row, at.x, 3);
#ifdef __AVX512F__
  const __m512i in_groups = _mm512_shuffle_epi8(rgb.batch(), _mm512_set4_epi32(0, 0x0E0D0C0A, 0x09080605, 0x04020100));
  _mm512_mask_storeu_epi8(out, (__mmask64{1} << (3 * at.count)) - 1, _mm512_maskz_compress_epi32(0x7777, in_groups));
#else
  const Spilled<Ints> words(rgb);
  // Each word's fourth byte is overwritten by the next pixel.
  for (int lane = 0; lane < at.count - 1; ++lane, out += 3) {
    const int word = words[lane];
    std::memcpy(out, &word, 4);
  }
  const int last = words[at.count - 1];
  std::memcpy(out, &last, 3);
#endif
}

}  // namespace spindrift::SPINDRIFT_ISA
