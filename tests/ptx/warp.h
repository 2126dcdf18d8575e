// A warp's state, and how an operation reads and writes its registers, 32 lanes at a time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "ptx/grid.h"
#include "ptx/kernel.h"
#include "ptx/shared_memory.h"

namespace ptx {

inline constexpr LaneMask kAllLanes = ~0U;

template <class T>
using Lanes = std::array<T, kWarpSize>;

// A register of up to 32 bits is one row. A wider one is two, the low half first. A predicate is a mask, in lane 0.
struct alignas(64) Row {
  Lanes<std::uint32_t> words;
};

// One lane of a predicate. As wide as a word, so that loops over lanes vectorise.
struct Truth {
  std::uint32_t value;
};

inline constexpr Lanes<LaneMask> kLaneBits = [] {
  Lanes<LaneMask> bits{};
  for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

template <class T>
T value_in(const Row* row, int lane) {
  if constexpr (std::is_same_v<T, Truth>) {
    return {row->words[0] >> lane & 1};
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(std::uint64_t{row[1].words[lane]} << 32 | row->words[lane]);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(row->words[lane]);
  } else {
    return static_cast<T>(row->words[lane]);
  }
}

template <class T>
auto bits_in(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(value);
  } else {
    return value;
  }
}

struct Block {
  const Kernel& kernel;
  const Launch& launch;
  KernelCounts* counts;
  SharedMemory shared;
  Allocation last_allocation;
};

struct Warp {
  // Lanes that run in step from `next` until they come to `reconvergence`.
  struct Path {
    int next, reconvergence;
    LaneMask lanes;
  };

  Block& block;
  std::vector<Row> rows;
  std::vector<std::byte> local;  // [lane][byte]
  std::vector<Path> paths = {};  // a stack
  LaneMask alive = 0;
  int number = 0;                  // in its block
  std::uint64_t instructions = 0;  // so far, less the free ones

  LaneMask& predicate(Register name) { return rows[name].words[0]; }

  void write_predicate(Register name, LaneMask values, LaneMask lanes) {
    predicate(name) = (predicate(name) & ~lanes) | (values & lanes);
  }

  template <class T>
  Lanes<T> read(Register name) {
    Lanes<T> values;
    for (int lane = 0; lane < kWarpSize; ++lane) values[lane] = value_in<T>(&rows[name], lane);
    return values;
  }

  // `value(lane)` may read that lane of any register, this one too. A narrow integer is extended to fill the row.
  template <class Value>
  void write(Register name, LaneMask lanes, const Value& value) {
    using T = decltype(value(0));
    if constexpr (std::is_same_v<T, Truth>) {
      LaneMask bits = 0;
      for (int lane = 0; lane < kWarpSize; ++lane) bits |= value(lane).value << lane;
      write_predicate(name, bits, lanes);
    } else if (lanes == kAllLanes) {
      write_rows(&rows[name], kAllLanes, value);  // apart, so that it compiles with no mask
    } else {
      write_rows(&rows[name], lanes, value);
    }
  }

  // Loads and conversions may name a register of 64 bits for a narrower type.
  template <class Value>
  void write_extended(Register name, LaneMask lanes, bool is_wide, const Value& value) {
    using T = decltype(value(0));
    if constexpr (std::is_integral_v<T> && sizeof(T) < 8) {
      if (is_wide) return write(name, lanes, [&](int lane) { return std::int64_t{value(lane)}; });
    }
    write(name, lanes, value);
  }

 private:
  template <class Value>
  __attribute__((always_inline)) static void write_rows(Row* row, LaneMask lanes, const Value& value) {
    Row low;
    [[maybe_unused]] Row high;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const auto bits = bits_in(value(lane));
      low.words[lane] = static_cast<std::uint32_t>(bits);  // NOLINT(bugprone-signed-char-misuse): it is a number
      if constexpr (sizeof bits == 8) high.words[lane] = static_cast<std::uint32_t>(bits >> 32);
    }
    merge(row[0], low, lanes);
    if constexpr (sizeof(value(0)) == 8) merge(row[1], high, lanes);
  }

  __attribute__((always_inline)) static void merge(Row& row, const Row& values, LaneMask lanes) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const std::uint32_t written = lanes == kAllLanes || (lanes & kLaneBits[lane]) != 0 ? ~0U : 0U;
      row.words[lane] = (values.words[lane] & written) | (row.words[lane] & ~written);
    }
  }
};

template <class Visit>
void for_each_lane(LaneMask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

template <class Body, class... Sources, std::size_t... Index>
__attribute__((flatten)) void apply_to_lanes(const Instruction& instruction, Warp& warp, LaneMask lanes,
                                             std::index_sequence<Index...> /*sources*/) {
  const std::array sources{&warp.rows[instruction.operands[Index + 1]]...};
  const auto result = [&](int lane) { return Body{}(value_in<Sources>(sources[Index], lane)...); };
  if constexpr (sizeof...(Sources) == 1) {
    warp.write_extended(instruction.operands[0], lanes, instruction.has_wide_result, result);
  } else {
    warp.write(instruction.operands[0], lanes, result);
  }
}

template <class Body, class Result, class... Sources>
Operation lanewise_by_signature(Result (Body::* /*call*/)(Sources...) const) {
  return [](const Instruction& instruction, Warp& warp, LaneMask lanes) {
    apply_to_lanes<Body, Sources...>(instruction, warp, lanes, std::index_sequence_for<Sources...>{});
  };
}

// The operation that gives each lane `body(sources...)`, with the types that the lambda declares. Inactive lanes are
// computed too, so it must not trap.
template <class Body>
Operation lanewise(Body /*body*/) {
  return lanewise_by_signature<Body>(&Body::operator());
}

}  // namespace ptx
