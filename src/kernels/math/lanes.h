// The vocabulary that kernels are written in, for a lane type of plain `float`: one CUDA thread, or one item on the
// host. cpu/simd_lanes.h and cpu/simd_memory.h give the same names to SIMD batches.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

// Always inlined on the host too: the CPU back end is compiled once per instruction set, and an out-of-line copy
// built for one could be linked into another.
#ifdef __CUDACC__
#define KERNEL_FN __host__ __device__ __forceinline__
#define KERNEL_INLINE
#define KERNEL_UNROLL
#define KERNEL_UNROLL_ALL _Pragma("unroll")
#define KERNEL_UNROLL_ON_GPU _Pragma("unroll")
#define KERNEL_NO_UNROLL _Pragma("unroll 1")
#else
#ifndef KERNEL_FN
#define KERNEL_FN inline __attribute__((always_inline))
#endif
// For a large lambda, which GCC would otherwise call.
#define KERNEL_INLINE __attribute__((always_inline))
#define KERNEL_UNROLL_ON_GPU
#define KERNEL_UNROLL _Pragma("GCC unroll 4")
#define KERNEL_UNROLL_ALL _Pragma("GCC unroll 16")
#define KERNEL_NO_UNROLL _Pragma("GCC unroll 1")
#endif

// An intrinsic in device code, and its portable equal elsewhere.
#ifdef __CUDA_ARCH__
#define DEVICE_OR_HOST(device, host) device
#else
#define DEVICE_OR_HOST(device, host) host
#endif

namespace spindrift {

template <class F>
struct LaneTraits {
  using Int = typename F::Int;
  using Mask = typename F::Mask;
};
template <>
struct LaneTraits<float> {
  using Int = int;
  using Mask = bool;
};
template <class F>
using IntOf = typename LaneTraits<F>::Int;
template <class F>
using MaskOf = typename LaneTraits<F>::Mask;
// A parameter that converts to T and takes no part in deducing it.
template <class T>
using Like = std::type_identity_t<T>;

// A kernel runs over a grid of items.
struct Extent {
  int width = 0;
  int height = 1;
};

// The items that one call of a kernel handles: `count` of them from (x, y), along the row. Lanes past `count` repeat
// the last item and are never stored.
template <class F>
struct Items {
  int x;
  int y;
  int count;
};

// Records that move to and from memory in one access.
template <class T>
struct alignas(sizeof(T) == 4 ? 8 : alignof(T)) Pair {
  T x, y;
};
template <class T>
struct alignas(sizeof(T) == 4 ? 16 : alignof(T)) Quad {
  T x, y, z, w;
};

template <class T>
concept Scalar = std::is_arithmetic_v<T>;

// ---- Arithmetic

template <Scalar T>
KERNEL_FN T select(bool mask, T chosen, T otherwise) {
  return mask ? chosen : otherwise;
}
KERNEL_FN bool any(bool mask) { return mask; }
KERNEL_FN float min(float a, float b) { return DEVICE_OR_HOST(fminf(a, b), a < b ? a : b); }
KERNEL_FN float max(float a, float b) { return DEVICE_OR_HOST(fmaxf(a, b), a > b ? a : b); }
KERNEL_FN int min(int a, int b) { return a < b ? a : b; }
KERNEL_FN int max(int a, int b) { return a > b ? a : b; }
KERNEL_FN float abs(float x) { return fabsf(x); }
KERNEL_FN float floor(float x) { return floorf(x); }
KERNEL_FN float sqrt(float x) { return sqrtf(x); }
KERNEL_FN float reciprocal(float x) { return 1.0f / x; }
KERNEL_FN float rsqrt(float x) { return DEVICE_OR_HOST(rsqrtf(x), 1.0f / sqrtf(x)); }
// Within 1e-4, which is enough for light but not for geometry.
KERNEL_FN float rough_reciprocal(float x) { return reciprocal(x); }
KERNEL_FN float rough_rsqrt(float x) { return rsqrt(x); }
KERNEL_FN float rough_sqrt(float x) { return sqrt(x); }
KERNEL_FN float exp2(float x) { return exp2f(x); }
KERNEL_FN float log2(float x) { return DEVICE_OR_HOST(__log2f(x), log2f(x)); }

// Rounded as IEEE 754 says and never fused with a sum, so that every back end gets the same bits.
KERNEL_FN float exact_product(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b);
#else
  const volatile float product = a * b;
  return product;
#endif
}
KERNEL_FN float exact_quotient(float a, float b) { return DEVICE_OR_HOST(__fdiv_rn(a, b), a / b); }

KERNEL_FN float to_float(int x) { return static_cast<float>(x); }
KERNEL_FN float to_float(std::int64_t x) { return static_cast<float>(x); }
KERNEL_FN int to_int(float x) { return static_cast<int>(x); }
KERNEL_FN int floor_to_int(float x) { return DEVICE_OR_HOST(__float2int_rd(x), to_int(floorf(x))); }
// A tie goes to the even neighbour.
KERNEL_FN int nearest_int(float x) { return DEVICE_OR_HOST(__float2int_rn(x), static_cast<int>(lrintf(x))); }
KERNEL_FN int bits_of(float x) { return DEVICE_OR_HOST(__float_as_int(x), __builtin_bit_cast(int, x)); }
KERNEL_FN float float_from_bits(int x) { return DEVICE_OR_HOST(__int_as_float(x), __builtin_bit_cast(float, x)); }

// Arithmetic modulo 2^32.
KERNEL_FN int wrapping_sum(int a, int b) {
  return static_cast<int>(static_cast<unsigned>(a) + static_cast<unsigned>(b));
}
KERNEL_FN int wrapping_product(int a, int b) {
  return static_cast<int>(static_cast<unsigned>(a) * static_cast<unsigned>(b));
}
KERNEL_FN int logical_shift_right(int x, int bits) { return static_cast<int>(static_cast<unsigned>(x) >> bits); }

// A value under 2^15, times a share in 2^-16 that is under 1.
KERNEL_FN int share_of(int value, int share) { return (value * share) >> 16; }
// The same for two values, into the halves of a word.
KERNEL_FN int shares_of(int low, int high, int share) {
  return DEVICE_OR_HOST(__byte_perm(low * share, high * share, 0x7632), share_of(low, share) | share_of(high, share)
                                                                                                   << 16);
}

// The factor by which dot_fields' products exceed those of the bytes themselves, in each type of lane.
template <class I>
inline constexpr float kFieldScale = Scalar<I> ? 1 : 256;

// Each half of `word` has a signed field of `Bits` bits, `Offset` bits up, which lies within a byte. This moves each to
// the top of a byte, multiplies it by the same half of `weights`, and adds both to `sum`. Weights are under 2^15.
template <int Offset, int Bits>
KERNEL_FN int dot_fields(int word, int weights, int sum) {
  constexpr int kGap = 8 - Offset % 8 - Bits;
  constexpr unsigned kTops = (0xFF00U >> Bits & 0xFF) * 0x01010101U;
#ifdef __CUDA_ARCH__
  const auto bytes = static_cast<int>(__byte_perm(word, 0, 0x3120) << kGap & kTops);
  // CUDA's own __dp2a_lo is volatile, so the compiler would keep the sums of channels that are never used.
  if constexpr (Offset < 8) {
    asm("dp2a.lo.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  } else {
    asm("dp2a.hi.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
  }
  return sum;
#else
  const unsigned bytes = (static_cast<unsigned>(word) << kGap & kTops) >> (Offset / 8 * 8);
  return sum + static_cast<std::int8_t>(bytes) * (weights & 0xFFFF) +
         static_cast<std::int8_t>(bytes >> 16) * (weights >> 16);
#endif
}

// ---- Memory. `row` points at the row's item 0.

// The x of each item.
KERNEL_FN int columns(Items<float> at) { return at.x; }
template <class T>
KERNEL_FN T load(Items<float> at, const T* row) {
  return row[at.x];
}
template <class T>
KERNEL_FN void store(Items<float> at, T* row, Like<T> value) {
  row[at.x] = value;
}
// The low three bytes of `rgb`, red lowest.
KERNEL_FN void store_rgb(Items<float> at, std::uint8_t* row, int rgb) {
  for (int channel = 0; channel < 3; ++channel)
    row[3 * at.x + channel] = static_cast<std::uint8_t>(rgb >> (8 * channel));
}
template <class T>
KERNEL_FN T gather(const T* records, int index) {
  return records[index];
}
// A window on a row, for gathers whose indices lie within two batches after `first`.
struct RowPart {
  const float* row;
  int row_length;
  int first;
};
KERNEL_FN float gather(const RowPart& part, int index) { return part.row[index]; }
// Records `index` and `index + step`.
KERNEL_FN Pair<Quad<float>> gather_two(const Quad<float>* records, int index, int step) {
  return {records[index], records[index + step]};
}
// A record and the one after it.
KERNEL_FN Quad<int> gather_with_next(const Pair<int>* records, int index) {
  const Pair<int> left = records[index];
  const Pair<int> right = (records + index)[1];
  return {left.x, left.y, right.x, right.y};
}
// Records `index` and `index + step`, each with the one after it.
KERNEL_FN Pair<Quad<int>> gather_two_by_two(const Pair<int>* records, int index, int step) {
  return {gather_with_next(records, index), gather_with_next(records + step, index)};
}

// Calls `put(first column, array)` with the items' values, in runs of at most `Longest`.
template <int Longest, class Put>
KERNEL_FN void for_each_run(Items<float> at, const Pair<int>& value, const Put& put) {
  put(at.x, std::array{value});
}

// Does nothing on a GPU, which hides latency with other threads.
KERNEL_FN void prefetch([[maybe_unused]] const void* address) { DEVICE_OR_HOST(void(), __builtin_prefetch(address)); }

// Returns the value before the addition.
KERNEL_FN int atomic_add(int* counter, int amount) {  // NOLINT(readability-non-const-parameter): the builtin writes
  return DEVICE_OR_HOST(atomicAdd(counter, amount), __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED));
}

// Adds a record of `Size` parts to a list, in any order. The count goes on past the capacity.
template <std::size_t Size>
KERNEL_FN void append(bool is_kept, Quad<float>* list, int* count, int capacity,
                      const std::array<Quad<float>, Size>& record) {
  if (!is_kept) return;
  const int index = atomic_add(count, 1);
  for (std::size_t part = 0; part < Size && index < capacity; ++part) list[Size * index + part] = record[part];
}

KERNEL_FN void atomic_max(int* word, int value) {  // NOLINT(readability-non-const-parameter): likewise
#ifdef __CUDA_ARCH__
  atomicMax(word, value);
#else
  int seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

KERNEL_FN void atomic_xor(int* word, int bits) {  // NOLINT(readability-non-const-parameter): likewise
  DEVICE_OR_HOST(atomicXor(word, bits), __atomic_fetch_xor(word, bits, __ATOMIC_RELAXED));
}

// Atomic only among the threads of a GPU. On a CPU, no two tasks may share a counter.
KERNEL_FN void scatter_add(int* counters, int index, int amount) { atomic_add(counters + index, amount); }

// The start of row `y` of a table, which may pass 2^31 items.
template <class T>
KERNEL_FN T* row_of(T* table, int y, int pitch) {
  return table + static_cast<std::ptrdiff_t>(y) * pitch;
}

}  // namespace spindrift
