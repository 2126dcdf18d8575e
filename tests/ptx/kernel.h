// A kernel decoded from PTX, ready to run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ptx/syntax.h"

namespace ptx {

inline constexpr int kWarpSize = 32;
using LaneMask = std::uint32_t;

// What an instruction occupies. Free ones mostly vanish in machine code: moves, address casts, and parameters.
enum class Pipe : std::uint8_t { kFree, kFloat, kInteger, kSpecial, kDouble, kMemory, kControl };
inline constexpr std::array kPipeNames{"free", "float", "integer", "special", "double", "memory", "control"};

enum class Space : std::uint8_t { kGeneric, kGlobal, kShared, kLocal, kParam };
enum class Flow : std::uint8_t { kNext, kBranch, kExit, kBarrier };

// A register's first row in a warp's register file. Constants have registers too.
using Register = int;
inline constexpr Register kNoRegister = -1;

struct Warp;
struct Instruction;
using Operation = void (*)(const Instruction&, Warp&, LaneMask);

struct Instruction {
  Operation run = nullptr;
  std::array<Register, 6> operands{};  // in the order of the text, less an address and a second result
  Register guard = kNoRegister;
  Register address = kNoRegister;
  Register second_result = kNoRegister;  // the p of d|p
  int offset = 0;                        // bytes from the address
  int target = 0;                        // of a branch
  int reconvergence = 0;                 // where the paths of a branch meet again
  std::uint8_t operand_count = 0;
  Flow flow = Flow::kNext;
  Pipe pipe = Pipe::kInteger;
  Space space = Space::kGeneric;
  bool is_guard_negated = false;
  bool has_wide_address = false;
  bool has_wide_result = false;  // a register of 64 bits, to which a narrower value is extended
  bool is_strong = false;        // volatile, relaxed or the like: made to be shared with no barrier
};

// Bytes of an address space.
struct Range {
  int start, size;

  [[nodiscard]] int end() const { return start + size; }
};

struct Kernel {
  std::vector<Instruction> code;
  std::vector<std::string> places;  // in the C++ source, for each instruction
  std::vector<std::string_view> texts;
  int row_count = 0;
  std::vector<std::pair<Register, std::uint64_t>> constants;
  std::map<std::string_view, Register> special_registers;  // those in use, such as %tid.x
  std::vector<Range> parameters, shared_variables, local_variables;
  int shared_granule = 16;  // bytes of the least access that may be to shared memory
  int most_threads = 0;
};

inline int size_of(const std::vector<Range>& variables) { return variables.empty() ? 0 : variables.back().end(); }

// The result points into `module`. Throws Unsupported, with the statement at fault.
Kernel decode_kernel(const Module& module, const std::string& name);

// Sets each branch's reconvergence point: its immediate post-dominator.
void find_reconvergence(std::vector<Instruction>& code);

}  // namespace ptx
