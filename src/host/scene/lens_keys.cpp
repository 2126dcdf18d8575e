#include "host/scene/lens_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/scene/keys.h"
#include "host/scene/object_keys.h"
#include "host/scene/optics.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "kernels/film/lens.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

// `focal_length` is in widths of the picture, and `lens` says it in the user's terms.
void require_usable_fov(const std::string& key, const std::string& lens, double focal_length) {
  const Range allowed = key_named("camera.fov")->range;
  const double fov = 2 * degrees(std::atan2(0.5, focal_length));
  if (fov < allowed.min || fov > allowed.max)
    throw InputError("{}: {} sees {:.3g} degrees, and the limits are {:g} and {:g}", key, lens, fov, allowed.min,
                     allowed.max);
}

void set_intrinsics(const Section& keys, const Vec2d& size, SceneDescription& scene) {
  const std::string key = keys.locate("intrinsics");
  auto n = keys.get<std::vector<double>>("intrinsics");
  if (n.size() == 9 && (n[1] != 0 || n[3] != 0 || n[6] != 0 || n[7] != 0 || n[8] != 1))
    throw InputError("{} must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with no skew", key);
  if (n.size() == 9) n = {n[0], n[4], n[2], n[5]};
  if (n[0] <= 0) throw InputError("{}: fx must be above 0, not {:g}", key, n[0]);
  require_usable_fov(key, fmt::format("an fx of {:g} in a picture {:g} pixels wide", n[0], size.x), n[0] / size.x);
  if (n[1] < n[0] / 4 || n[1] > n[0] * 4)
    throw InputError("{}: fy must be within a factor of 4 of fx; the order is fx, fy, cx, cy", key);
  // OpenCV puts the centre of the first pixel at (0, 0).
  const Vec2d centre{(n[2] + 0.5) / size.x, (n[3] + 0.5) / size.y};
  constexpr double kSuspect = 0.15;  // of the picture; taste
  const double off_centre = std::max(std::abs(centre.x - 0.5), std::abs(centre.y - 0.5));
  if (off_centre > kSuspect) {
    const std::string message = fmt::format(
        "{} has its centre at ({:g}, {:g}) in a picture of {:g}x{:g}; set output.width and output.height to the size "
        "that was calibrated",
        key, n[2], n[3], size.x, size.y);
    if (off_centre > 1) throw InputError("{}", message);
    scene.diagnostics.push_back("warning: " + message);
  }
  scene.camera.calibration = {{n[0] / size.x, n[1] / size.y}, centre};
  scene.fingerprint.add(size.x).add(size.y);
}

void set_focus(const Section& keys, SceneDescription& scene) {
  if (keys.is_set("f_stop")) scene.camera.f_stop = keys.track("f_stop");
  if (!keys.is_set("focus")) return;
  if (std::holds_alternative<std::string>(keys.value("focus").value())) {
    scene.camera.focused_object = named_object(keys, "focus", "a distance", {}, scene);
  } else {
    scene.camera.focus = keys.track("focus");
  }
}

void check_panorama(const Section& keys, SceneDescription& scene) {
  const CameraSettings& camera = scene.camera;
  if (scene.output.width != 2 * scene.output.height)
    scene.diagnostics.push_back(
        fmt::format("warning: an equirectangular picture is usually twice as wide as high, and this is {}x{}",
                    scene.output.width, scene.output.height));
  // Only a tilt that was meant for another projection.
  const auto warn_of_tilt = [&](const char* key, const char* remedy) {
    if (keys.is_set(key) && keys.layer_of(key) < keys.layer_of("projection"))
      scene.diagnostics.push_back(
          fmt::format("warning: {} tilts the panorama; for a level one, as an HDRI must be, set camera.{} = 0",
                      keys.locate(key), remedy));
  };
  warn_of_tilt(keys.is_set("look_at") ? "look_at" : camera.pitch.at({}) != 0 ? "pitch" : "", "pitch");
  if (camera.roll.at({}) != 0) warn_of_tilt("roll", "roll");
}

}  // namespace

void set_lens(const Settings& settings, SceneDescription& scene) {
  using enum CameraSettings::Lens;
  const Section& keys = settings["camera"];
  CameraSettings& camera = scene.camera;
  const auto choose = [&](CameraSettings::Lens lens, std::string_view name) {
    camera.lens = lens;
    camera.lens_size = keys.track(name);
  };
  const std::string projection = keys.text("projection");
  if (projection == "orthographic") return choose(kOrthographic, "extent");
  if (projection != "perspective") {
    camera.lens_type = projection == "fisheye" ? LensType::kFisheye : LensType::kEquirectangular;
    // Such a lens has no one view to meter.
    if (scene.render.metering == Metering::kView) scene.render.metering = Metering::kScene;
  }
  if (camera.lens_type == LensType::kEquirectangular) {
    if (!keys.is_set("pitch")) camera.pitch = Track(0);
    scene.film.vignette = 0;
    return;
  }
  choose(kHorizontalFov, "fov");
  if (keys.is_set("vertical_fov")) choose(kVerticalFov, "vertical_fov");
  if (camera.lens_type == LensType::kFisheye) return;

  camera.sensor_width = keys.number("sensor_width");
  if (keys.is_set("focal_length")) {
    choose(kFocalLength, "focal_length");
    for (const Track::Key& key : camera.lens_size.keys())
      require_usable_fov(keys.locate("focal_length"),
                         fmt::format("{:g} mm on a sensor {:g} mm wide", key.value, camera.sensor_width),
                         key.value / camera.sensor_width);
  }
  if (keys.is_set("intrinsics")) set_intrinsics(keys, settings.own_size(), scene);
  if (auto k = keys.find<std::vector<double>>("distortion")) {
    k->resize(5);
    camera.distortion = {(*k)[0], (*k)[1], (*k)[2], (*k)[3], (*k)[4]};
  }
  set_focus(keys, scene);
}

void check_lens(const Section& keys, SceneDescription& scene) {
  const CameraSettings& camera = scene.camera;
  if (camera.lens_type == LensType::kEquirectangular) check_panorama(keys, scene);
  if (camera.distortion == Distortion<double>{}) return;
  constexpr double kMostTangential = 0.1;  // real lenses have under 0.01; past this, the picture folds unevenly
  if (std::max(std::abs(camera.distortion.p1), std::abs(camera.distortion.p2)) > kMostTangential)
    throw InputError("{}: p1 and p2 are past the limit of {:g}; the order is k1, k2, p1, p2, k3",
                     keys.locate("distortion"), kMostTangential);
  const LensModel lens = optics_of(camera, scene.output, scene.instant(scene.output.frames.front())).model();
  const auto is_dark = [&](int corner) {
    return lens.ray_through(
                   convert<float>(Vec2{scene.output.width * (corner & 1), scene.output.height * (corner >> 1)}))
               .cover < 1;
  };
  if (is_dark(0) || is_dark(1) || is_dark(2) || is_dark(3))
    scene.diagnostics.push_back(fmt::format("warning: {} folds over before the picture's corners, which are left black",
                                            keys.locate("distortion")));
}

}  // namespace spindrift
