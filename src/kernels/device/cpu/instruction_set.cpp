#include "kernels/device/cpu/instruction_set.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spindrift/errors.h"

namespace spindrift {
namespace {

// By the names in CMakeLists.txt.
bool processor_has([[maybe_unused]] std::string_view name) {
#ifdef __x86_64__
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (name == "AVX2") return has_avx2;
  if (name == "AVX-512") {
    return has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl");
  }
#endif
  return true;
}

template <int... Index>
std::vector<const InstructionSet*> usable_sets_among(std::integer_sequence<int, Index...> /*sets*/) {
  std::vector<const InstructionSet*> sets{&compiled_instruction_set<Index>()...};
  std::erase_if(sets, [](const InstructionSet* set) { return !processor_has(set->name); });
  // For timing a narrower set, or for the same pixels from unlike machines.
  if (const char* wanted = std::getenv("SPINDRIFT_INSTRUCTION_SET")) {
    const auto named = std::ranges::find(sets, std::string_view(wanted), &InstructionSet::name);
    if (named == sets.end()) {
      std::string names;
      for (const InstructionSet* set : sets) names += (names.empty() ? "" : ", ") + std::string(set->name);
      throw DeviceError("SPINDRIFT_INSTRUCTION_SET must be one that this processor has: " + names);
    }
    sets.erase(sets.begin(), named);
  }
  return sets;
}

}  // namespace

std::span<const InstructionSet* const> usable_instruction_sets() {
  static const std::vector<const InstructionSet*> usable =
      usable_sets_among(std::make_integer_sequence<int, SPINDRIFT_INSTRUCTION_SET_COUNT>());
  return usable;
}

}  // namespace spindrift
