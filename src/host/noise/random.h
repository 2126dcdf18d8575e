// Counter-based random numbers: each is a hash of its key, so no draw depends on another.
// A change here gives every seed a different sea.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Combines a value with a key, by the finaliser of SplitMix64 (Steele, Lea and Flood 2014).
inline std::uint64_t hash_combine(std::uint64_t key, std::uint64_t value) {
  std::uint64_t bits = (key ^ value) + 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

inline std::uint64_t hash_key(std::int64_t seed, std::string_view name) {
  std::uint64_t key = hash_combine(0, seed);
  for (const unsigned char letter : name) key = hash_combine(key, letter);
  return key;
}

inline double open_unit_interval(std::uint32_t bits) { return (bits + 0.5) * 0x1p-32; }

// Two independent standard normal variates (Box and Muller 1958).
inline Vec2f normal_pair(std::uint64_t bits) {
  const SinCos<float> angle = sincos_turns(static_cast<float>(open_unit_interval(bits)));
  return Vec2f{angle.cos, angle.sin} * std::sqrt(-2 * std::log(static_cast<float>(open_unit_interval(bits >> 32))));
}

// The inverse of the standard normal CDF, by bisection.
inline float normal_quantile(double chance) {
  double value = 0;
  for (int iteration = 0; iteration < 26; ++iteration)
    value += std::ldexp(0.5 * std::erfc(-value / std::sqrt(2)) < chance ? 4 : -4, -iteration);
  return static_cast<float>(value);
}

}  // namespace spindrift
