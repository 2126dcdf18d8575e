#include "host/simulation/foam_simulation.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/scene/scene.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/whitecaps.h"
#include "host/simulation/compression_simulation.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/vector.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

FoamSimulation::Inputs::Inputs(const World& world)
    : sea(world.ocean.sea),
      whitecaps(world.whitecaps),
      has_surf_or_hulls(!world.scene.objects.empty() || world.ocean.focused ||
                        (world.ocean.coast && !world.ocean.coast->waves.empty())) {}

FoamSimulation::FoamSimulation(Device& device, Inputs inputs)
    : inputs_(std::move(inputs)), texels_(device), lace_(device), held_(inputs_.whitecaps->lattice_slots) {
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  if (may_break(whitecaps) || inputs_.has_surf_or_hulls) lace_.assign(lace_map());
  if (!may_break(whitecaps)) return;
  compression_.emplace(device, inputs_.whitecaps, sea_.repeat_period, whitecaps.lattice_slots + 1);
  texels_.fill_with_zeros(compression_->map_pairs());
}

std::size_t FoamSimulation::bytes_needed(const SceneDescription& scene, std::size_t cascade_count) {
  const Whitecaps plan = plan_whitecaps(scene);
  const std::size_t cascades = plan.size == 0 ? 0 : cascade_count;
  const bool has_lace = plan.size > 0 || !scene.objects.empty() || scene.seabed || !scene.focused_waves.empty();
  return CompressionSimulation::bytes_needed(scene, plan.size, cascades, plan.lattice_slots + 1) +
         CompressionSimulation::map_bytes(scene, plan.size, cascades) + (has_lace ? noise_map_bytes() : 0);
}

void FoamSimulation::go_to(double time) {
  time_ = time;
  present_ = whitecaps_at(inputs_.whitecaps, time);
  if (!compression_) return;
  const Whitecaps& whitecaps = *inputs_.whitecaps;
  const int slots = whitecaps.lattice_slots;
  const double now = sea_.clock(time);
  std::array<float, kMaxFoamSlots> penalties{};
  const auto latest = static_cast<long>(std::floor(now / whitecaps.step));
  for (long index = latest - slots + 1; index <= latest; ++index) {
    const auto slot = static_cast<int>((index % slots + slots) % slots);
    const double then = static_cast<double>(index) * whitecaps.step;
    if (std::exchange(held_[slot], index) != index)
      compression_->fill_slot(slot, then, whitecaps_at(inputs_.whitecaps, then));
    penalties[slot] = whitecaps.age_penalty(now - then);
  }
  compression_->fill_slot(slots, now, present_);
  compression_->find_breaking(penalties, texels_.data());
}

FoamField FoamSimulation::field_around(const Vec2d& anchor) const {
  FoamField field{};
  if (compression_) field.first_map = compression_->first_map(texels_.data());
  field.lace = lace_.data();
  set_whitecaps(*present_, field);
  // Taste. In metres, along the wind and across it: fine lace, coarse lace, streaks, surf, streaks.
  constexpr std::array<Vec2d, 5> kPeriods{{{6.1, 5.3}, {31, 23}, {420, 53}, {270, 150}, {420, 53}}};
  constexpr double kFineLaceTurn = 25;      // degrees from the wind; taste
  constexpr double kStreakSharpness = 1.5;  // by which their filter is narrowed; taste
  // As the wind turns, streaks fade from one fixed bearing to the next.
  constexpr double kStreakTurn = 22.5;  // degrees; taste
  const double axis = sea_.wind_track.axis();
  const double turns = (sea_.wind_track.from().at_time(time_.value_or(0)) - axis) / kStreakTurn;
  const double whole = std::floor(turns);
  field.next_streaks = static_cast<float>(std::sin(kTurn / 4 * (turns - whole)));
  const std::array<double, 5> bearings{axis + kFineLaceTurn, axis, axis + whole * kStreakTurn, axis,
                                       axis + (whole + 1) * kStreakTurn};
  for (std::size_t i = 0; i < kPeriods.size(); ++i) {
    field.frames[i] = pattern_frame(anchor, bearings[i], kPeriods[i]);
    field.periods_log2[i] = static_cast<float>(std::log2(kPeriods[i].y * (i == 2 || i == 4 ? kStreakSharpness : 1)));
  }
  return field;
}

}  // namespace spindrift
