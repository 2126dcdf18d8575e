// Runs a kernel over a grid, checks each access that it makes, and counts its work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "ptx/kernel.h"

namespace ptx {

// What would crash a GPU, or be undefined on one.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Of global memory: where a kernel sees it, and where the host keeps it.
struct Allocation {
  std::uint64_t address = 0;
  std::span<std::byte> bytes;
};

using Dimensions = std::array<unsigned, 3>;

struct Launch {
  Dimensions blocks, threads;
  std::vector<std::byte> parameters;                       // laid out as Kernel::parameters
  std::function<Allocation(std::uint64_t)> allocation_at;  // an empty one if there is none
};

struct InstructionCounts {
  std::uint64_t warps = 0;
  std::uint64_t lanes = 0;    // on the path that was taken, whatever the instruction's guard says
  std::uint64_t sectors = 0;  // of 32 bytes of global memory, for each request
  std::uint64_t lines = 0;    // of 128 bytes, likewise
};

struct KernelCounts {
  std::vector<InstructionCounts> instructions;
  std::uint64_t launches = 0;
  std::uint64_t longest_warps = 0;  // the instructions of each launch's longest warp, added up
};

// Adds to `counts`, if there are any. Throws Fault, with the instruction and its source line.
void run_grid(const Kernel& kernel, const Launch& launch, KernelCounts* counts = nullptr);

bool is_special_register(std::string_view name);

}  // namespace ptx
