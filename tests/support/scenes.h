// Small scenes, their pictures, and seeded chance.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

using Keys = std::vector<std::string>;  // as for --set

SceneDescription scene_with(const std::string& name, const Keys& keys = {});
// At 161x91 with 64 FFT points a side, unless `keys` say otherwise.
SceneDescription small_scene(const std::string& name, const Keys& keys = {});

Image draw(PassRenderer& renderer, const Pass& pass);
PassReport report_of(PassRenderer& renderer, const Pass& pass);
Image draw(const SceneDescription& scene, ViewMode mode = ViewMode::kBeauty, int frame = 1);

// A frame's linear light, before exposure.
struct Light {
  int width, height;
  std::vector<float> planes;

  explicit Light(const SceneDescription& scene, int frame = 1);

  [[nodiscard]] Vec3f at(int x, int y) const {
    return {planes[y * width + x], planes[(height + y) * width + x], planes[(2 * height + y) * width + x]};
  }

  [[nodiscard]] Vec3f mean(int first_row, int end_row) const;
};

// A scene with a prober on the CPU.
struct ProbedSea {
  explicit ProbedSea(SceneDescription scene) : world(std::move(scene)) {}

  World world;
  Prober prober{world, open_cpu_device()};

  std::vector<WaterSample> at(double time, const std::vector<Vec2d>& points,
                              Prober::Points kind = Prober::Points::kPlaces) {
    prober.go_to(time);
    return prober.sample(points, kind);
  }
};

// Seeded, over a square from `corner`.
std::vector<Vec2d> scattered_points(int count, double size, const Vec2d& corner = {0, 0});

// Four deviations of the probed height.
double probed_height(const SceneDescription& scene);

inline Vec3<int> pixel_at(const Image& picture, int x, int y) {
  const std::uint8_t* rgb = row_of(picture.pixels.data(), y * picture.width + x, picture.channels);
  return {rgb[0], rgb[1], rgb[2]};
}

// The same numbers with any standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : bits_(seed) {}

  double between(double least, double most) { return least + (most - least) * 0x1p-32 * static_cast<double>(bits_()); }
  double log_between(double least, double most) { return std::exp(between(std::log(least), std::log(most))); }
  int whole(int least, int most) { return static_cast<int>(std::floor(between(least, most + 1))); }

 private:
  std::mt19937 bits_;
};

}  // namespace spindrift
