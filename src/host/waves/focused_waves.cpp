#include "host/waves/focused_waves.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>

#include "host/coast/coast.h"
#include "host/sea/trochoids.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"
#include "kernels/waves/focused_field.h"

namespace spindrift {
namespace {

// `elapsed` is in seconds since the peak, and `life` is the most of that.
void place_group(const WaveGroup& group, const Vec2d& anchor, double elapsed, double life, double gain,
                 FocusedWaves::Placed& placed) {
  constexpr double kRadius = 3;  // wavelengths; taste
  // Taste: in periods, the crest leans forward and then slumps.
  constexpr float kLeanStart = -0.45f, kLeanFull = 0.0f, kSlumpStart = 0.1f, kSlumpEnd = 0.6f;
  const auto age = static_cast<float>(elapsed / group.period);
  const float envelope = smoothstep(1.0f, 0.25f, static_cast<float>(std::abs(elapsed) / life));
  if (envelope == 0) return;
  const Vec2d focus = group.focus - anchor;
  const double group_speed = 0.5 * group.wavelength / group.period;
  const double lean = group.lean * smoothstep(kLeanStart, kLeanFull, age) * smoothstep(kSlumpEnd, kSlumpStart, age);
  placed.groups.push_back({convert<float>(focus + group.direction * (group_speed * elapsed)),
                           static_cast<float>(1 / (kRadius * group.wavelength)), static_cast<float>(gain * envelope),
                           static_cast<float>(1 / group.least_depth), static_cast<int>(placed.waves.size()),
                           static_cast<int>(group.waves.size()), convert<float>(group.direction * lean),
                           convert<float>(focus), convert<float>(group.direction * group.crest_speed()),
                           static_cast<float>(1 / (group.crest_speed() * group.period)), age,
                           age > 2 * kBreakStart ? static_cast<float>(group.heap_height) : 0});
  for (const Trochoid& wave : group.waves) {
    placed.waves.push_back(wave.at(anchor - group.focus, elapsed));
    placed.periods.push_back(wave.period);
  }
}

}  // namespace

// A breaking crest is slower than the waves that make it (Banner and others 2014).
double WaveGroup::crest_speed() const { return 0.8 * wavelength / period; }

FocusedField FocusedWaves::Placed::field() const {
  return {groups.data(), static_cast<int>(groups.size()), waves.data(),
          std::ranges::any_of(groups, [](const FocusedGroup& group) { return group.heap_height > 0; })};
}

FocusedWaves::Placed FocusedWaves::around(const Vec2d& anchor, double time, bool is_rate) const {
  constexpr double kLife = 6;     // periods on each side of the peak; taste
  constexpr double kStep = 2e-3;  // periods, of a central difference
  Placed placed;
  for (const WaveGroup& group : groups) {
    const double elapsed = loop ? std::remainder(time - group.time, *loop) : time - group.time;
    const double life = std::min(kLife * group.period, 0.5 * loop.value_or(INFINITY));
    const double step = kStep * group.period;
    if (is_rate) place_group(group, anchor, elapsed - step, life, -0.5 / step, placed);
    place_group(group, anchor, is_rate ? elapsed + step : elapsed, life, is_rate ? 0.5 / step : 1, placed);
  }
  return placed;
}

DisplacementBounds FocusedWaves::displacement_bounds() const {
  DisplacementBounds bounds{};
  for (const WaveGroup& group : groups) {
    double height = 0;
    for (const Trochoid& wave : group.waves) {
      height += wave.amplitude;
      bounds.max_horizontal_displacement += wave.horizontal_amplitude;
    }
    bounds.highest += height;
    bounds.max_horizontal_displacement += group.lean * square(height);
  }
  return bounds;
}

// A rate takes each group twice.
void FocusedBuffers::reserve(const FocusedWaves& focused) {
  std::size_t waves = 0;
  for (const WaveGroup& group : focused.groups) waves += group.waves.size();
  groups_.reserve(2 * focused.groups.size());
  waves_.reserve(2 * waves);
}

FocusedField FocusedBuffers::send(const FocusedWaves::Placed& placed) {
  groups_.send(placed.groups);
  waves_.send(placed.waves);
  return {groups_.data(), groups_.size(), waves_.data(), placed.field().has_white_water};
}

}  // namespace spindrift
