// Samples the surface at given world positions, from the same maps and formulas that render it.
#pragma once

#include "kernels/coast/shore_waves.h"
#include "kernels/device/kernel.h"
#include "kernels/foam/foam_field.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/filtered_slopes.h"
#include "kernels/sea/gusts.h"
#include "kernels/sea/wave_field.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {

// Finer than any texel or wave, so that nothing is filtered.
inline constexpr float kPointSize = 1e-5f;  // m

struct ProbePoints {
  WaveField waves;
  const float* fields;  // that the waves' maps were made from
  WaveField velocities;
  FoamField foam;
  const Quad<float>* points;  // x and z, in metres from the anchor
  int count;
  bool is_lagrangian;             // whether the points are rest positions, and not displaced ones
  Quad<float>* positions;         // displacement from the rest position, then foam cover
  Quad<float>* normals;           // then the surface's height above any ground
  Quad<float>* point_velocities;  // m/s; null if they are not wanted

  [[nodiscard]] KERNEL_FN Extent extent() const { return {count}; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    const Quad<F> point = load(at, points);
    const Vec2<F> position{point.x, point.y};
    const Vec2<F> rest =
        is_lagrangian ? position
                      : position - horizontal(displacement_at_position<true>(waves, position, kPointSize).offset);
    const F size = kPointSize;
    const ShoreSample<F> shore = waves.coast.sample(rest, size);
    const Gust<F> gust = waves.gusts.at(rest, size);
    const Displacement<F> wave = sample_displacement(waves, rest, size, shore, gust);
    constexpr float kNoMesh = 1e9f;  // m of spacing, at which no gradient comes from a vertex
    const SampleContext<F> context = make_sample_context(
        waves, MeshValues<F>{rest, kNoMesh, wave.correction, wave.shear, gust.wind, 1.0f, shore.surf},
        {{1.0f, 0.0f}, size, size}, rest + horizontal(wave.offset));
    // The normal is that of the shape itself, without the look that pixels give to ripples.
    Gradients<F> cascades{};
    for (int c = 0; c < waves.maps.cascade_count; ++c) {
      const F gain = waves.placements[c].is_gust_modulated ? waves.gusts.height_gain(gust.height) : F(1.0f);
      add_detail(cascades, exact_detail(c, rest), gain * waves.cascade_gain(c, shore.surf));
    }
    const Vec3<F> normal = normal_of(surface_slope(with_other_waves(cascades, waves, context)));
    const F water_depth =
        waves.coast.is_on ? wave.offset.y - waves.coast.ground.height(rest + horizontal(wave.offset)) : F(1.0f);
    store(at, positions, Quad<F>{wave.offset.x, wave.offset.y, wave.offset.z, sample_foam(foam, waves, context).cover});
    store(at, normals, Quad<F>{normal.x, normal.y, normal.z, water_depth});
    if (point_velocities == nullptr) return;
    const Vec3<F> velocity =
        sample_displacement(velocities, rest, size, {shore_velocity(rest), {}, shore.surf, {}, 0.0f}, gust).offset;
    store(at, point_velocities, as_quad(velocity));
  }

 private:
  // From the fields themselves, since the maps that pixels read have only eight bits.
  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> exact_detail(int cascade, const Vec2<F>& rest) const {
    const CascadePlacement& placement = waves.placements[cascade];
    const int size = waves.maps.size;
    Channels<F> sum{};
    placement.copies(rest).for_each([&](const Vec2<IntOf<F>>& shift, F copy_weight) {
      const Vec2<F> position = (placement.position_in_tile(rest) + in_tiles(shift)) * to_float(size);
      KERNEL_NO_UNROLL
      for (int corner = 0; corner < 4; ++corner) {
        const Vec2<F> texel{floor(position.x) + to_float(corner & 1), floor(position.y) + to_float(corner >> 1)};
        const IntOf<F> index = (to_int(texel.y) & (size - 1)) * field_row_pitch(size) + (to_int(texel.x) & (size - 1));
        const auto read = [&](Field field) { return gather(field_row(fields, size, cascade, field, 0), index); };
        sum = sum + detail_channels(read) *
                        (copy_weight * (1.0f - abs(position.x - texel.x)) * (1.0f - abs(position.y - texel.y)));
      }
    });
    return sum;
  }

  // Breaking is not linear, so this is a central difference in time.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> shore_velocity(const Vec2<F>& rest) const {
    constexpr float kStep = 0.02f;  // s
    Vec3<F> sum{};
    for (int side = -1; side <= 1 && waves.coast.is_on; side += 2)
      sum =
          sum + waves.coast.sample(rest, F(kPointSize), kStep * to_float(side)).offset * (to_float(side) / (2 * kStep));
    return sum;
  }
};

// A point costs far more than a pixel, and a probe may have only hundreds.
template <>
inline constexpr Extent kCpuTaskItems<ProbePoints>{64, 1};

}  // namespace spindrift
