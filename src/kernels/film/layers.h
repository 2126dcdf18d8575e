// The film's layers for compositing: light passes that add up to it, and mattes.
#pragma once

#include <array>

#include "kernels/device/kernel.h"
#include "kernels/film/film.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// Each object's follows these.
enum Matte : int { kSeaMatte, kGroundMatte, kSprayMatte, kFirstObjectMatte };
inline constexpr std::array kMatteNames{"sea", "ground", "spray"};

// Planes that are summed over samples as the film's are. The light passes come first, and are all there or all absent.
struct FilmLayers {
  static constexpr int kLightPlanes = 3 * (static_cast<int>(Aov::kMatte) - static_cast<int>(Aov::kReflection));

  float* planes;  // null for none
  Extent size;
  int light_planes, matte_count;

  // With no memory yet.
  static KERNEL_FN FilmLayers of(const PixelLayout& layout, const PixelRect& rect) {
    return {
        nullptr, {rect.width, rect.height}, (layout.passes & kLightPasses) != 0 ? kLightPlanes : 0, layout.matte_count};
  }

  static KERNEL_FN int first_plane(Aov pass) {
    return 3 * (static_cast<int>(pass) - static_cast<int>(Aov::kReflection));
  }

  // It is rounded up to whole threes, so that whatever filters a film's colour can filter mattes too.
  [[nodiscard]] KERNEL_FN int plane_count() const { return light_planes + (matte_count + 2) / 3 * 3; }
  [[nodiscard]] KERNEL_FN float* row(int plane, int y) const {
    return row_of(planes, plane * size.height + y, size.width);
  }
  // Three planes, as a film that has only colour.
  [[nodiscard]] KERNEL_FN Film colour_from(int plane, const Film& like) const {
    return {row(plane, 0), like.rect, like.weight, false, false};
  }

  template <class F>
  KERNEL_FN void add(Items<F> at, int plane, F value) const {
    store(at, row(plane, at.y), load(at, row(plane, at.y)) + value);
  }
  template <class F>
  KERNEL_FN void add_light(Items<F> at, Aov pass, const Vec3<F>& light) const {
    add(at, first_plane(pass), light.x);
    add(at, first_plane(pass) + 1, light.y);
    add(at, first_plane(pass) + 2, light.z);
  }
  template <class F>
  KERNEL_FN void add_cover(Items<F> at, int matte, F cover) const {
    add(at, light_planes + matte, cover);
  }

  // What the film has, and no light pass has yet.
  template <class F>
  [[nodiscard]] KERNEL_FN Vec3<F> remainder(Items<F> at, const Film& film) const {
    constexpr float kRounding = 2e-6f;  // of the film's light, which must not pass for light of its own
    const auto of_channel = [&](int channel) {
      const F whole = load(at, film.row(channel, at.y));
      F rest = whole;
      KERNEL_NO_UNROLL
      for (int plane = channel; plane < kLightPlanes; plane += 3) rest = rest - load(at, row(plane, at.y));
      return select(abs(rest) > kRounding * whole, rest, F(0.0f));
    };
    return {of_channel(0), of_channel(1), of_channel(2)};
  }
};

// Where shaders leave the parts of one sample's light, as they reach the camera.
struct SampleParts {
  enum Plane { kReflection = 0, kGlitter = 3, kFoam = 6, kObjects = 9, kObjectCover = 12, kPlanes };

  float* planes;  // null unless there are layers
  Extent size;

  [[nodiscard]] KERNEL_FN Film part(Plane first) const {
    return {row_of(planes, first * size.height, size.width), {0, 0, size.width, size.height}, 1, false, false};
  }
};

// Gives one light pass all that has been added to the film since the layers last matched it.
struct CompleteLayers {
  Film film;
  FilmLayers layers;
  Aov pass;
  const float* spray_opacity;  // of what was laid over the film; null if light was only added

  [[nodiscard]] KERNEL_FN Extent extent() const { return layers.size; }

  template <class F>
  KERNEL_FN void operator()(Items<F> at) const {
    if (spray_opacity != nullptr) {
      const F opacity = load(at, row_of(spray_opacity, at.y, layers.size.width));
      if (!any(opacity > 0.0f)) return;
      for (int plane = 0; plane < layers.plane_count(); ++plane)
        store(at, layers.row(plane, at.y), load(at, layers.row(plane, at.y)) * (1.0f - opacity));
      if (layers.matte_count > 0) layers.add_cover(at, kSprayMatte, opacity);
    }
    if (layers.light_planes > 0) layers.add_light(at, pass, layers.remainder(at, film));
  }
};

template <>
inline constexpr Extent kCpuTaskItems<CompleteLayers> = kStreamingTaskItems;

}  // namespace spindrift
