#include "host/scene/light_keys.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <optional>

#include "host/base/errors.h"
#include "host/scene/object_keys.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

SceneDescription::Sun sun_settings(const Section& keys) {
  SceneDescription::Sun sun{keys.track("elevation"), keys.track("azimuth"), keys.find<double>("at")};
  if (!sun.date && keys.is_set("place"))
    throw InputError("{} needs sun.at, such as 2026-06-21T18:00:00Z", keys.locate("place"));
  if (!sun.date) return sun;
  if (!keys.is_set("place")) throw InputError("{} needs sun.place, as [latitude, longitude]", keys.locate("at"));
  sun.place = keys.pair("place");
  if (std::abs(sun.place.x) > 90)
    throw InputError("{}: the latitude comes first, and must be from -90 to 90, not {}", keys.locate("place"),
                     sun.place.x);
  return sun;
}

void add_moon(const Section& keys, SceneDescription& scene) {
  if (keys.last_layer() == 0) return;
  if (scene.sky.type != SkyType::kPhysical) {
    scene.diagnostics.push_back(
        fmt::format("warning: {}: the moon has no effect unless sky.type is \"physical\"", keys.last_location()));
    return;
  }
  scene.moon = {keys.track("elevation"), keys.track("azimuth"), keys.number("phase")};
  scene.sky.has_moon = true;
  scene.fingerprint.add("moon");  // an empty table has the same keys as none
}

void add_lamp(const Section& keys, SceneDescription& scene) {
  constexpr std::size_t kMostLamps = 64;
  if (scene.lamps.size() == kMostLamps)
    throw InputError("{}: past the limit of {} lights in a scene", keys.locate("position"), kMostLamps);
  const Vec3d colour = keys.triple("color");
  scene.lamps.push_back(
      {keys.vector_track("position"),
       keys.is_set("mount") ? std::optional(named_object(keys, "mount", "", {}, scene)) : std::nullopt,
       colour * (1 / (luminance(colour) + 1e-12)), keys.track("intensity")});
  keys.add_to(scene.fingerprint);
  if (!keys.is_set("mount") && scene.lamps.back().position.axes[1].max_value() < 0)
    scene.diagnostics.push_back(
        fmt::format("warning: {} is under water, and lights shine only through air", keys.locate("position")));
}

}  // namespace

void add_lights(const Settings& settings, SceneDescription& scene) {
  scene.sun = sun_settings(settings["sun"]);
  add_moon(settings["moon"], scene);
  for (const auto& [name, keys] : settings.named("lights")) add_lamp(keys, scene);
  if (scene.render.shading == ShadingModel::kPhysical || scene.lamps.empty()) return;
  scene.diagnostics.emplace_back("warning: lights have no effect unless render.shading is \"physical\"");
  scene.lamps.clear();
}

}  // namespace spindrift
