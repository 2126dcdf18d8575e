// A block's shared memory, which finds races: two threads that touch a byte with no barrier between them, where one
// writes and they are not both atomic. The order in which they happened to run makes no difference.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ptx/kernel.h"

namespace ptx {

enum class Access { kRead, kWrite, kAtomic };

class SharedMemory {
 public:
  explicit SharedMemory(const Kernel& kernel);

  // The contents become NaN.
  void begin_block();
  void pass_barrier() { block_barrier_ = ++clock_; }
  void pass_warp_barrier(int warp) { warp_barriers_[warp] = ++clock_; }

  // Throws Fault.
  std::byte* touch(std::uint64_t address, int bytes, int thread, Access access);

 private:
  // Who made one kind of access to a granule.
  struct Users {
    std::uint64_t time = 0;  // of the last
    int thread = 0;          // likewise
    bool has_other_lanes = false;
    bool has_other_warps = false;
  };
  using Granule = std::array<Users, 3>;  // by Access

  [[nodiscard]] bool has_other_warp(const Users& users, int thread) const;
  [[nodiscard]] bool has_other_lane(const Users& users, int thread) const;

  const Kernel& kernel_;
  std::vector<std::byte> bytes_;
  std::vector<Granule> granules_;
  std::uint64_t clock_ = 0;  // ticks at each barrier
  std::uint64_t block_barrier_ = 0;
  std::array<std::uint64_t, 1024 / kWarpSize> warp_barriers_{};
};

}  // namespace ptx
