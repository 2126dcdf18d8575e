// Loads, stores and atomics, each checked for alignment and bounds (PTX ISA, "State Spaces", "ld", "st" and "atom").
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string_view>

#include "ptx/grid.h"
#include "ptx/kernel.h"
#include "ptx/opcode.h"
#include "ptx/shared_memory.h"
#include "ptx/warp.h"

namespace ptx {
namespace {

using std::uint64_t;

// A generic address is one of global memory, or has the number of another space in bits that no pointer uses.
constexpr int kWindowShift = 56;
constexpr uint64_t window_of(Space space) {
  return space == Space::kGlobal ? 0 : static_cast<uint64_t>(space) << kWindowShift;
}

// One instruction's accesses, for a warp.
class Request {
 public:
  Request(const Instruction& instruction, Warp& warp, LaneMask lanes, int bytes, Access access)
      : instruction_(instruction), warp_(warp), lanes_(lanes), bytes_(bytes), access_(access) {
    const Row* row = &warp.rows[instruction.address];
    const auto read_addresses = [&]<class Word>(Word offset) {
      const Word first = value_in<Word>(row, std::countr_zero(lanes));
      Word differences = 0;
      for (int lane = 0; lane < kWarpSize; ++lane) {
        const Word difference = (value_in<Word>(row, lane) ^ first) & ((lanes & kLaneBits[lane]) != 0 ? ~Word{0} : 0);
        addresses_[lane] = (first ^ difference) + offset;
        differences |= difference;
      }
      is_uniform_ = differences == 0 && (instruction.space == Space::kParam || instruction.space == Space::kGlobal);
    };
    if (instruction.has_wide_address) {
      read_addresses(static_cast<uint64_t>(instruction.offset));
    } else {
      read_addresses(static_cast<std::uint32_t>(instruction.offset));
    }
    if (warp.block.counts != nullptr && instruction.space <= Space::kGlobal) count_traffic();
  }

  // Where each lane's bytes lie. Inactive lanes get those of an active one. Throws Fault.
  [[nodiscard]] Lanes<std::byte*> locate() const {
    const int first = std::countr_zero(lanes_);
    Lanes<std::byte*> memory;
    memory.fill(memory_of(first));
    if (is_uniform()) return memory;
    if (instruction_.space == Space::kGlobal && is_all_in(warp_.block.last_allocation)) {
      for (int lane = 0; lane < kWarpSize; ++lane)
        memory[lane] += static_cast<std::int64_t>(addresses_[lane] - addresses_[first]);
    } else {
      for_each_lane(lanes_ & (lanes_ - 1), [&](int lane) { memory[lane] = memory_of(lane); });
    }
    return memory;
  }

  // Whether one lane's access stands for all.
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }

 private:
  static constexpr const char* kOutsideGlobal = "an access outside the device's allocations";

  [[nodiscard]] bool is_all_in(const Allocation& allocation) const {
    uint64_t all_bits = 0;
    uint64_t farthest = 0;
    for (const uint64_t address : addresses_) {
      all_bits |= address;
      farthest = std::max(farthest, address - allocation.address);
    }
    return (all_bits & (bytes_ - 1)) == 0 && farthest <= allocation.bytes.size() - bytes_;
  }

  [[nodiscard]] std::byte* memory_of(int lane) const {
    uint64_t address = addresses_[lane];
    if ((address & (bytes_ - 1)) != 0) throw Fault("a misaligned address");
    Space space = instruction_.space;
    if (space == Space::kGeneric) {
      space = std::max(static_cast<Space>(address >> kWindowShift), Space::kGlobal);
      address -= window_of(space);
    }
    switch (space) {
      case Space::kShared:
        return warp_.block.shared.touch(address, bytes_, warp_.number * kWarpSize + lane,
                                        instruction_.is_strong ? Access::kAtomic : access_);
      case Space::kLocal: {
        const std::size_t size = warp_.local.size() / kWarpSize;
        return within(std::span(warp_.local).subspan(lane * size, size), address, "an access outside local memory");
      }
      case Space::kParam:
        if (access_ != Access::kRead) throw Fault("a write to a parameter");
        return const_cast<std::byte*>(
            within(std::span(warp_.block.launch.parameters), address, "an access outside the parameters"));
      case Space::kGlobal: return global_memory_at(address);
      default: throw Fault(kOutsideGlobal);
    }
  }

  template <class Byte>
  Byte* within(std::span<Byte> memory, uint64_t offset, const char* fault) const {
    if (offset >= memory.size() || offset + bytes_ > memory.size()) throw Fault(fault);
    return memory.data() + offset;
  }

  [[nodiscard]] std::byte* global_memory_at(uint64_t address) const {
    Allocation& allocation = warp_.block.last_allocation;
    if (address - allocation.address >= allocation.bytes.size()) allocation = warp_.block.launch.allocation_at(address);
    return within(allocation.bytes, address - allocation.address, kOutsideGlobal);
  }

  void count_traffic() const {
    Lanes<uint64_t> sectors;
    int count = 0;
    for (const uint64_t address : addresses_) {
      if (count == 0 || sectors[count - 1] != address / 32) sectors[count++] = address / 32;
    }
    std::sort(sectors.begin(), sectors.begin() + count);
    InstructionCounts& counts = warp_.block.counts->instructions[&instruction_ - warp_.block.kernel.code.data()];
    for (int i = 0; i < count; ++i) {
      counts.sectors += i == 0 || sectors[i] != sectors[i - 1] ? 1 : 0;
      counts.lines += i == 0 || sectors[i] / 4 != sectors[i - 1] / 4 ? 1 : 0;
    }
  }

  const Instruction& instruction_;
  Warp& warp_;
  LaneMask lanes_;
  int bytes_;  // for each lane: a power of two
  Access access_;
  Lanes<uint64_t> addresses_;
  bool is_uniform_;
};

template <class T>
T value_at(const std::byte* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

template <class T>
void load_lanes(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const Request request(instruction, warp, lanes, sizeof(T) * instruction.operand_count, Access::kRead);
  const Lanes<std::byte*> memory = request.locate();
  for (int part = 0; part < instruction.operand_count; ++part) {
    const auto write = [&](const auto& value) {
      warp.write_extended(instruction.operands[part], lanes, instruction.has_wide_result, value);
    };
    if (request.is_uniform()) {
      write([value = value_at<T>(memory[0] + part * sizeof(T))](int /*lane*/) { return value; });
    } else {
      write([&](int lane) { return value_at<T>(memory[lane] + part * sizeof(T)); });
    }
  }
}

template <class T>
void store_lanes(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const Request request(instruction, warp, lanes, sizeof(T) * instruction.operand_count, Access::kWrite);
  const Lanes<std::byte*> memory = request.locate();
  for (int part = 0; part < instruction.operand_count; ++part) {
    const Lanes<T> values = warp.read<T>(instruction.operands[part]);
    for_each_lane(lanes, [&](int lane) { std::memcpy(memory[lane] + part * sizeof(T), &values[lane], sizeof(T)); });
  }
}

// `Combine` takes the old value and the operand, and the second operand of a compare-and-swap.
template <class T, class Combine, bool Returns>
void update_lanes(const Instruction& instruction, Warp& warp, LaneMask lanes) {
  const Request request(instruction, warp, lanes, sizeof(T), Access::kAtomic);
  const Lanes<T> first = warp.read<T>(instruction.operands[Returns ? 1 : 0]);
  const Lanes<T> last = warp.read<T>(instruction.operands[instruction.operand_count - 1]);
  const Lanes<std::byte*> memory = request.locate();
  Lanes<T> old{};
  for_each_lane(lanes, [&](int lane) {
    old[lane] = value_at<T>(memory[lane]);
    const T value = Combine{}(old[lane], first[lane], last[lane]);
    std::memcpy(memory[lane], &value, sizeof value);
  });
  if (Returns) warp.write(instruction.operands[0], lanes, [&](int lane) { return old[lane]; });
}

template <class T>
Operation atomic_operation(Opcode& opcode) {
  const auto with = [&]<class Combine>(Combine /*combine*/) -> Operation {
    return opcode == "atom" ? update_lanes<T, Combine, true> : update_lanes<T, Combine, false>;
  };
  if (opcode.take("add")) return with([](T old, T a, T /*b*/) { return old + a; });
  if (opcode.take("min")) return with([](T old, T a, T /*b*/) { return std::min(old, a); });
  if (opcode.take("max")) return with([](T old, T a, T /*b*/) { return std::max(old, a); });
  if (opcode.take("and")) return with([](T old, T a, T /*b*/) { return old & a; });
  if (opcode.take("or")) return with([](T old, T a, T /*b*/) { return old | a; });
  if (opcode.take("xor")) return with([](T old, T a, T /*b*/) { return old ^ a; });
  if (opcode.take("exch")) return with([](T /*old*/, T a, T /*b*/) { return a; });
  if (opcode.take("cas")) return with([](T old, T expected, T wanted) { return old == expected ? wanted : old; });
  return nullptr;
}

// To a generic address, or from one.
template <Space Of>
Operation address_conversion() {
  return lanewise([](uint64_t address) { return address ^ window_of(Of); });
}

}  // namespace

Operation memory_operation(Opcode& opcode, Instruction& instruction) {
  const std::string_view type = opcode.take_type();
  instruction.space = opcode.take_space();
  if (opcode == "cvta" && type == "u64") {
    opcode.take("to");
    instruction.pipe = Pipe::kFree;
    return std::array{address_conversion<Space::kGlobal>(), address_conversion<Space::kGlobal>(),
                      address_conversion<Space::kShared>(), address_conversion<Space::kLocal>(),
                      address_conversion<Space::kParam>()}[static_cast<int>(instruction.space)];
  }
  instruction.pipe = instruction.space == Space::kParam ? Pipe::kFree : Pipe::kMemory;
  const bool is_ordered = !opcode.take_one_of({"volatile", "relaxed", "acquire", "release", "acq_rel"}).empty();
  opcode.take_one_of({"cta", "gpu", "sys"});
  if (opcode == "atom" || opcode == "red")
    return with_integer_type<32>(type, [&]<class T>(T /*type*/) { return atomic_operation<T>(opcode); });
  if (opcode != "ld" && opcode != "st") return nullptr;
  instruction.is_strong = is_ordered;
  opcode.take_one_of({"v2", "v4"});
  opcode.take("nc");  // there is no cache to choose
  opcode.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  return with_type<8>(
      type, [&]<class T>(T /*type*/) -> Operation { return opcode == "ld" ? load_lanes<T> : store_lanes<T>; });
}

}  // namespace ptx
