#include "ptx/shared_memory.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ptx/grid.h"
#include "ptx/kernel.h"

namespace ptx {

SharedMemory::SharedMemory(const Kernel& kernel)
    : kernel_(kernel), bytes_(size_of(kernel.shared_variables)), granules_(bytes_.size() / kernel.shared_granule + 1) {}

void SharedMemory::begin_block() {
  std::ranges::fill(bytes_, std::byte{0xFF});
  pass_barrier();
}

bool SharedMemory::has_other_warp(const Users& users, int thread) const {
  return users.time >= block_barrier_ && (users.has_other_warps || users.thread / kWarpSize != thread / kWarpSize);
}

bool SharedMemory::has_other_lane(const Users& users, int thread) const {
  return users.time >= std::max(block_barrier_, warp_barriers_[thread / kWarpSize]) &&
         (users.has_other_lanes || users.thread != thread);
}

std::byte* SharedMemory::touch(std::uint64_t address, int bytes, int thread, Access access) {
  const auto holds = [&](const Range& variable) {
    return variable.size >= bytes && address - variable.start <= static_cast<std::uint64_t>(variable.size - bytes);
  };
  if (std::ranges::none_of(kernel_.shared_variables, holds)) throw Fault("an access outside shared memory");

  const int shift = std::countr_zero(static_cast<unsigned>(kernel_.shared_granule));
  for (Granule& granule : std::span(granules_).subspan(address >> shift, bytes >> shift)) {
    for (const Access earlier : {Access::kRead, Access::kWrite, Access::kAtomic}) {
      if (earlier == access && access != Access::kWrite) continue;
      const Users& users = granule[static_cast<int>(earlier)];
      if (has_other_warp(users, thread)) throw Fault("a race in shared memory, with no __syncthreads between warps");
      if (has_other_lane(users, thread)) throw Fault("a race in shared memory, with no __syncwarp between lanes");
    }
    Users& users = granule[static_cast<int>(access)];
    users = {clock_, thread, has_other_lane(users, thread), has_other_warp(users, thread)};
  }
  return &bytes_[address];
}

}  // namespace ptx
