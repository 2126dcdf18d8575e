#include "support/scenes.h"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "host/simulation/water_sampler.h"
#include "host/stages/shade_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/functions.h"
#include "kernels/math/vector.h"

namespace spindrift {

SceneDescription scene_with(const std::string& name, const Keys& keys) {
  std::vector<Override> overrides;
  for (const std::string& key : keys) overrides.push_back({key});
  return load_scene(name, overrides);
}

SceneDescription small_scene(const std::string& name, const Keys& keys) {
  Keys all{"output.width=161", "output.height=91", "sea.resolution=64"};
  all.insert(all.end(), keys.begin(), keys.end());
  return scene_with(name, all);
}

Light::Light(const SceneDescription& scene, int frame) : width(scene.output.width), height(scene.output.height) {
  const World world(scene);
  PassRenderer renderer(world, open_cpu_device());
  draw(renderer, whole_frame(scene, frame));
  planes = renderer.stage<ShadeStage>().planes().read();
}

Vec3f Light::mean(int first_row, int end_row) const {
  Vec3d sum{};
  for (int i = first_row * width; i < end_row * width; ++i) sum = sum + at(i % width, i / width);
  return convert<float>(sum * (1.0 / (width * (end_row - first_row))));
}

std::vector<Vec2d> scattered_points(int count, double size, const Vec2d& corner) {
  Dice dice(1);
  std::vector<Vec2d> points(count);
  for (Vec2d& point : points) point = corner + Vec2d{dice.between(0, size), dice.between(0, size)};
  return points;
}

double probed_height(const SceneDescription& scene) {
  ProbedSea sea(scene);
  const std::vector<WaterSample> samples = sea.at(31.7, scattered_points(30'000, 12'000));
  const auto count = static_cast<double>(samples.size());
  double mean = 0;
  double mean_square = 0;
  for (const WaterSample& sample : samples) {
    mean += sample.displacement.y / count;
    mean_square += square(sample.displacement.y) / count;
  }
  return 4 * std::sqrt(mean_square - square(mean));
}

Image draw(PassRenderer& renderer, const Pass& pass) {
  Image picture(pass.rect.width, pass.rect.height, pass.layout.pixel_bytes());
  renderer.render(pass, picture.pixels.data());
  return picture;
}

PassReport report_of(PassRenderer& renderer, const Pass& pass) {
  std::vector<std::uint8_t> result(most_result_bytes(pass));
  return renderer.render(pass, result.data());
}

Image draw(const SceneDescription& scene, ViewMode mode, int frame) {
  const World world(scene);
  PassRenderer renderer(world, open_cpu_device());
  return draw(renderer, whole_frame(scene, frame, mode));
}

}  // namespace spindrift
