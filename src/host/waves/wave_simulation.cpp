#include "host/waves/wave_simulation.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/coast/coast.h"
#include "host/noise/noise_tables.h"
#include "host/noise/patterns.h"
#include "host/noise/random.h"
#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/keyed_sea.h"
#include "host/sea/sea.h"
#include "host/sea/trochoids.h"
#include "host/waves/mode_buffers.h"
#include "kernels/coast/shore_waves.h"
#include "kernels/device/device.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/gerstner.h"
#include "kernels/waves/second_order.h"
#include "kernels/waves/stochastic_tiling.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {
namespace {

using Variances = std::array<double, kFieldCount>;

float step_for(double variance, double steps_per_sigma) {
  constexpr double kLeastSigma = 1e-9;  // for a field that is all zero
  return static_cast<float>(std::max(std::sqrt(std::max(variance, 0.0)), kLeastSigma) / steps_per_sigma);
}

Channels<float> shape_steps(const Variances& variances) {
  const auto step = [&](Field field) { return step_for(variances[field], kChannelRange / kRangeInSigmas); };
  return {step(kDisplacementX), step(kDisplacementZ), step(kHeight), step(kSlopeX), step(kSlopeZ)};
}

Channels<float> detail_steps(const Variances& variances) {
  // Steps per standard deviation. One normal value in 150,000 is clipped in a byte, and one in 400 in four bits.
  constexpr double kInByte = 127 / 4.5, kInFourBits = 2.5;
  // The covariance of the two stretches is the variance of the shear.
  const double stretches = variances[kStretchX] + variances[kStretchZ];
  return {step_for(variances[kSlopeX], kInByte), step_for(variances[kSlopeZ], kInByte),
          step_for((stretches + 2 * variances[kShear]) / 4, kInByte),
          step_for((stretches - 2 * variances[kShear]) / 4, kInFourBits), step_for(variances[kShear], kInFourBits)};
}

int level_count(const Cascade& cascade) { return static_cast<int>(cascade.mip_slope_covariances.size()); }

CascadePlacement place_cascade(const Sea& sea, const Cascade& cascade, double tile, const Vec2d& anchor) {
  const Vec2d tiles = anchor * (1 / tile);
  const double stripes = dot(tiles, stripes_per_tile());
  const auto texel = static_cast<float>(tile / sea.resolution);
  // Each seed and tile has stripes of its own.
  const auto salt = static_cast<int>(hash_combine(hash_key(sea.seed, "stripes"), std::bit_cast<std::uint64_t>(tile)));
  return {.anchor = convert<float>(Vec2d{std::fmod(tiles.x, 1), std::fmod(tiles.y, 1)}),
          .tiles_per_metre = static_cast<float>(1 / tile),
          .tile_size_log2 = static_cast<float>(std::log2(tile)),
          .texel_size = texel,
          .texel_size_log2 = log2(texel),
          .stripes = {sea.hides_tiles, wrapping_sum(static_cast<int>(std::floor(stripes)), salt),
                      static_cast<float>(stripes - std::floor(stripes)),
                      static_cast<float>(std::fmod(dot(tiles, warp_cycles_per_tile()), 1))},
          .is_gust_modulated = sea.has_gusts && is_ripple_cascade(cascade),
          .patchy_share = sea.has_gusts ? patchy_share(cascade) : 0};
}

Gusts gusts_around(const Sea& sea, TexelPair* noise, const Vec2d& anchor, double time) {
  constexpr Vec2d kPeriods{9000, 5000};  // m, along the wind and across it; taste
  constexpr double kSpeedShare = 0.8;    // of the wind's speed; taste
  const std::uint64_t bits = hash_key(sea.seed, "gusts");
  const Vec2d wind = sea.wind_track.mean(0, time);
  const Drift drift = pattern_drift({open_unit_interval(bits), open_unit_interval(bits >> 32)},
                                    {kSpeedShare * wind.x / kPeriods.x, kSpeedShare * wind.y / kPeriods.y},
                                    sea.clock(time), sea.loops ? std::optional(sea.repeat_period) : std::nullopt);
  // Taste: a light wind is the patchiest, and a fresh one breaks up slicks.
  constexpr float kLightWind = 2, kFreshWind = 9;  // m/s
  const float freshness = smoothstep(kLightWind, kFreshWind, static_cast<float>(sea.wind.speed));
  return {noise, pattern_frame(anchor, sea.wind_track.axis(), kPeriods), static_cast<float>(std::log2(kPeriods.y)),
          drift, mix(0.7f, 0.5f, freshness),
          // Some of the slopes that Cox and Munk measured, and that the spectrum lacks, are in such patches.
          static_cast<float>(std::min(sea.glitter_variance / sea.mean_square_slope, 2.0)), mix(0.15f, 0.45f, freshness),
          mix(-0.9f, -3.0f, freshness), convert<float>(toward_bearing(sea.wind.from))};
}

}  // namespace

WaveSimulation::WaveSimulation(Device& device, Inputs inputs, Quantity quantity)
    : device_(device), inputs_(std::move(inputs)), is_velocity_(quantity == Quantity::kVelocity) {
  const Sea& sea = sea_;
  fields_.resize(modes_.count() * kFieldCount);
  rise_.resize(square<std::size_t>(sea.resolution) * sea.cascades.size());
  std::size_t texel_count = 0;
  for (const Cascade& cascade : sea.cascades) texel_count += level_offset(sea.resolution, level_count(cascade));

  maps_.size = sea.resolution;
  for (const Cascade& cascade : sea.cascades) maps_.cascades[maps_.cascade_count++].level_count = level_count(cascade);
  size_channels(sea);
  if (!sea.keyed) modes_.load(sea.cascades);
  keep_maps_in(texels_.fill_with_zeros(texel_count));
  roughness_.assign(sea.roughness);
  if (inputs_.focused) focused_.reserve(*inputs_.focused);
  if (sea.has_gusts) weather_.assign(weather_map());
  if (sea.mask) mask_cells_.assign(sea.mask->levels->cells());
  if (!inputs_.coast || is_velocity_) return;
  ground_cells_.assign(inputs_.coast->terrain.cells());
  shore_nodes_.assign(inputs_.coast->refraction.nodes);
}

void WaveSimulation::size_channels(const Sea& sea) {
  for (int c = 0; c < maps_.cascade_count; ++c) {
    const Cascade& cascade = sea.cascades[c];
    const auto& variances = is_velocity_ ? cascade.rate_variances : cascade.variances;
    CascadeMaps& maps = maps_.cascades[c];
    maps.shape_step = shape_steps(variances);
    maps.mean_rise = is_velocity_ ? 0 : static_cast<float>(cascade.mean_rise);
    maps.detail_step = detail_steps(variances);
  }
}

const std::shared_ptr<const Sea>& WaveSimulation::sea_at_time(double time) {
  if (present_time_ != time) present_ = sea_at(inputs_.sea, time);
  present_time_ = time;
  return present_;
}

std::size_t WaveSimulation::bytes_needed(const SceneDescription& scene, int resolution, std::size_t cascade_count) {
  const std::size_t per_mode =
      ModeBuffers::bytes_per_mode(scene.sea_tracks.has_value()) + kFieldCount * sizeof(Pair<float>);
  const std::size_t texels = level_offset(resolution, log2_of(resolution));
  const std::size_t mask_cells = scene.sea.mask ? scene.sea.mask->levels->levels.size() : 0;
  return cascade_count *
             (per_mode * modes_per_field(resolution) + texels * sizeof(Texel) +
              square<std::size_t>(resolution) * sizeof(float) + byte_map_pairs(resolution) * sizeof(TexelPair)) +
         (cascade_count > 0 ? noise_map_bytes() : 0) + mask_cells * sizeof(Quad<float>) + coast_bytes(scene);
}

void WaveSimulation::evolve(double time) {
  time_ = time;
  has_maps_ = false;
  if (sea_.keyed) {
    const Sea& present = *sea_at_time(time);
    size_channels(present);
    modes_.blend(present.nodes, &Sea::cascades);
  }
  EvolveSpectrum kernel{modes_.present().amplitudes,
                        modes_.present().numbers,
                        fields_.data(),
                        maps_.size,
                        maps_.cascade_count,
                        {},
                        static_cast<float>(sea_.choppiness),
                        static_cast<float>(sea_.depth.value_or(0)),
                        cycle_position(sea_.clock(time), sea_.repeat_period),
                        is_velocity_ ? static_cast<float>(kTurn / sea_.repeat_period) : 0};
  for (int c = 0; c < maps_.cascade_count; ++c)
    kernel.wave_number_step[c] = static_cast<float>(kTurn / sea_.cascades[c].band.tile);
  device_.run(kernel);
}

void WaveSimulation::transform() {
  if (maps_.cascade_count > 0) device_.inverse_fft(fields_.data(), maps_.size, maps_.cascade_count * kFieldCount);
}

void WaveSimulation::add_rise(const WaveSimulation* displacements) {
  if (sea_.choppiness == 0 || maps_.cascade_count == 0) return;
  device_.run(FindRise{is_velocity_ ? displacements->real_fields() : real_fields(),
                       is_velocity_ ? real_fields() : nullptr, maps_.size, maps_.cascade_count, rise_.data()});
  AddRise kernel{rise_.data(), maps_.size, maps_.cascade_count, {}, reinterpret_cast<float*>(fields_.data())};
  for (int c = 0; c < maps_.cascade_count; ++c)
    kernel.texel_sizes[c] = static_cast<float>(sea_.cascades[c].band.tile / maps_.size);
  device_.run(kernel);
}

void WaveSimulation::go_to(double time, WaveSimulation* velocities) {
  evolve(time);
  transform();
  if (velocities != nullptr) {
    velocities->evolve(time);
    velocities->transform();
    velocities->add_rise(this);
    velocities->build_maps();
  }
  add_rise();
  build_maps();
}

void WaveSimulation::build_maps() {
  int most_levels = 0;
  for (const Cascade& cascade : sea_.cascades) most_levels = std::max(most_levels, level_count(cascade));
  for (int level = 0; level < most_levels; ++level) device_.run(BuildWaveMaps{real_fields(), maps_, level});
  has_maps_ = true;
}

void WaveSimulation::keep_maps_in(Texel* texels) {
  for (int c = 0; c < maps_.cascade_count; ++c) {
    maps_.cascades[c].shape = texels;
    texels += level_offset(maps_.size, maps_.cascades[c].level_count);
  }
}

void WaveSimulation::add_detail_maps() {
  const std::size_t pairs = byte_map_pairs(maps_.size);
  detail_.fill_with_zeros(pairs * maps_.cascade_count);
  for (int c = 0; c < maps_.cascade_count; ++c)
    maps_.cascades[c].detail = {detail_.data() + c * pairs, log2_of(maps_.size), maps_.cascades[c].level_count};
}

CoastField WaveSimulation::coast_around(const Vec2d& anchor, double time) {
  const Coast& coast = *inputs_.coast;
  const ShoreWaves present = coast.waves_in(*sea_at_time(time));
  std::vector<ShoreWave> waves(present.waves.size());
  std::ranges::transform(present.waves, waves.begin(), [&](const Trochoid& wave) {
    const GerstnerWave placed = wave.at(anchor, sea_.clock(time));
    return ShoreWave{placed.direction * placed.waves_per_metre, placed.phase, static_cast<float>(1 / wave.period),
                     placed.amplitude};
  });
  shore_waves_.send(waves);
  CoastField field = present.constants;
  field.ground = coast.terrain.around(anchor, ground_cells_.data());
  field.waves = shore_waves_.data();
  field.grid = coast.refraction.around(anchor);
  field.nodes = shore_nodes_.data();
  // Taste: wavelengths in metres, and bearings.
  constexpr std::array<Vec2d, 4> kCusps{{{3.7, 75}, {6.7, 150}, {13.9, 112}, {33, 58}}};
  for (std::size_t i = 0; i < kCusps.size() && waves.size() > 1; ++i) {
    const Vec2d k = toward_bearing(kCusps[i].y) * (1 / kCusps[i].x);
    field.cusps[i] = convert<float>(Vec3d{k.x, k.y, std::fmod(dot(k, anchor), 1)});
  }
  return field;
}

WaveField WaveSimulation::field_around(const Vec2d& anchor, double time) {
  std::vector<GerstnerWave> waves(sea_.trochoids.size());
  std::ranges::transform(sea_.trochoids, waves.begin(), [&](const Trochoid& wave) {
    return (is_velocity_ ? wave.derivative() : wave).at(anchor, sea_.clock(time));
  });
  gerstner_waves_.send(waves);

  WaveField field{maps_, {}, roughness_.data(), gerstner_waves_.data(), gerstner_waves_.size(), {}, {}, {}, {}};
  const Sea& present = *sea_at_time(time);
  if (sea_.keyed) {
    keyed_roughness_.send(present.roughness);
    field.roughness = keyed_roughness_.data();
  }
  if (inputs_.focused) field.focused = focused_.send(inputs_.focused->around(anchor, time, is_velocity_));
  if (inputs_.coast) field.coast = coast_around(anchor, time);
  if (sea_.has_gusts) field.gusts = gusts_around(present, weather_.data(), anchor, time);
  if (const std::optional<HeightMask>& mask = sea_.mask) {
    const Vec2<int> cells = mask->levels->cell_counts();
    field.mask = {mask_cells_.data(), cells.x, cells.y, convert<float>(mask->centre - anchor),
                  convert<float>(Vec2d{1 / mask->size.x, 1 / mask->size.y})};
  }
  for (int c = 0; c < maps_.cascade_count; ++c)
    field.placements[c] = place_cascade(sea_, sea_.cascades[c], sea_.cascades[c].band.tile, anchor);
  field.capillary_gain = static_cast<float>(present.capillary_gain);
  if (field.capillary_gain > 0) {
    const Cascade& finest = sea_.cascades.back();
    field.placements[maps_.cascade_count] = place_cascade(sea_, finest, finest.band.tile / kCapillaryShrink, anchor);
  }
  return field;
}

}  // namespace spindrift
