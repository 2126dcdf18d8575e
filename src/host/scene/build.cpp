#include "host/scene/build.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/hdr_image.h"
#include "host/io/image.h"
#include "host/io/input_cache.h"
#include "host/io/primaries.h"
#include "host/scene/camera_keys.h"
#include "host/scene/fingerprint.h"
#include "host/scene/frame_list.h"
#include "host/scene/idle_keys.h"
#include "host/scene/keys.h"
#include "host/scene/light_keys.h"
#include "host/scene/object_keys.h"
#include "host/scene/scene.h"
#include "host/scene/seabed_keys.h"
#include "host/scene/settings.h"
#include "host/scene/track.h"
#include "host/scene/wave_systems.h"
#include "host/scene/weather_keys.h"
#include "kernels/film/display.h"
#include "kernels/film/lens.h"

namespace spindrift {
namespace {

constexpr double kMaxSceneTime = 1e7;  // s
constexpr double kOverrun = 86400;     // s, for a sequence that starts at the limit

int integer(const Section& section, std::string_view name) { return static_cast<int>(section.number(name)); }

std::optional<HeightMask> height_mask(const Section& keys, InputCache& files, Fingerprint& fingerprint) {
  if (!keys.is_set("file")) {
    for (const char* name : {"center", "size"}) {
      if (keys.is_set(name)) throw InputError("{} needs sea.mask.file", keys.locate(name));
    }
    return std::nullopt;
  }
  const auto read = [](const std::filesystem::path& path) {
    Fingerprinted<GreyImage> mask{read_grey_image(path, 2048), {}};
    mask.fingerprint.add(mask.width).add(mask.levels);
    return mask;
  };
  const auto levels = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read); });
  fingerprint.add(levels->fingerprint);
  return HeightMask{levels, keys.pair("center"), keys.pair("size")};
}

SceneDescription::Sea sea_settings(const Settings& settings, InputCache& files, Fingerprint& fingerprint) {
  const Section& keys = settings["sea"];
  std::vector<double> tiles = keys.find<std::vector<double>>("tiles").value_or(std::vector<double>());
  std::ranges::sort(tiles, std::greater<>());
  return {.seed = static_cast<std::int64_t>(keys.number("seed")),
          .gravity = keys.number("gravity"),
          .choppiness = keys.number("choppiness"),
          .resolution = integer(keys, "resolution"),
          .repeat = keys.get<bool>("repeat"),
          .tiles = tiles,
          .depth = keys.find<double>("depth"),
          .mask = height_mask(settings["sea.mask"], files, fingerprint)};
}

std::vector<int> output_frames(const Section& output, const Section& time) {
  if (output.is_set("frames") || !time.is_set("loop") || time.number("speed") == 0)
    return parse_frame_list(output.text("frames"));
  const double count =
      std::max(std::round(time.number("loop") * output.number("fps") / std::abs(time.number("speed"))), 1.0);
  if (count > kMaxFrames)
    throw InputError("{}: one loop is {:g} frames, past the limit of {} in a job", time.locate("loop"), count,
                     kMaxFrames);
  return parse_frame_list(fmt::format("1-{:.0f}", count));
}

SceneDescription::Sky sky_settings(const Section& keys, InputCache& files, Fingerprint& fingerprint) {
  const std::string type = keys.text("type");
  SceneDescription::Sky sky{type == "physical" ? SkyType::kPhysical
                            : type == "hdri"   ? SkyType::kHdri
                                               : SkyType::kGradient,
                            keys.first_value("visibility").value(),
                            keys.first_value("clouds").value_or(0),
                            keys.find<double>("high_clouds").value_or(0),
                            keys.triple("zenith"),
                            keys.triple("horizon"),
                            {},
                            keys.find<double>("rotation").value_or(0)};
  if (sky.type != SkyType::kHdri) return sky;
  if (!keys.is_set("file")) throw InputError("{} is \"hdri\", which needs sky.file", keys.locate("type"));
  const std::string layer = keys.find<std::string>("layer").value_or("");
  const auto read = [&](const std::filesystem::path& path) {
    Fingerprinted<HdrImage> image{read_sky_image(path, layer), {}};
    image.fingerprint.add(image.width).add(image.texels);
    return image;
  };
  const auto image = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read, layer); });
  fingerprint.add(image->fingerprint);
  sky.image = image;
  return sky;
}

SceneDescription::Water water_settings(const Section& keys) {
  // Absorption, then scattering. Pure water absorbs red, plankton and dissolved matter absorb blue, and silt scatters.
  // 1/m; taste
  const std::map<std::string, SceneDescription::Water> types{{"ocean", {{0.34, 0.062, 0.03}, {0.16, 0.2, 0.215}}},
                                                             {"tropical", {{0.33, 0.05, 0.028}, {0.2, 0.5, 0.42}}},
                                                             {"coastal", {{0.39, 0.13, 0.19}, {0.55, 0.7, 0.75}}},
                                                             {"turbid", {{0.55, 0.45, 0.95}, {5.0, 5.2, 5.4}}}};
  const SceneDescription::Water& named = types.at(keys.text("type"));
  return {keys.is_set("absorption") ? keys.triple("absorption") : named.absorption,
          keys.is_set("scattering") ? keys.triple("scattering") : named.scattering};
}

SceneDescription::Render render_settings(const Section& keys) {
  const std::string curve = keys.text("tonemap");
  const std::string metering = keys.text("metering");
  return {keys.text("shading") == "classic" ? ShadingModel::kClassic : ShadingModel::kPhysical,
          keys.track("exposure"),
          curve == "filmic"     ? ToneCurve::kFilmic
          : curve == "reinhard" ? ToneCurve::kReinhard
                                : ToneCurve::kNone,
          keys.number("triangle_size"),
          integer(keys, "samples"),
          keys.number("shutter"),
          keys.number("bloom"),
          keys.get<bool>("transparent"),
          metering == "view"    ? Metering::kView
          : metering == "scene" ? Metering::kScene
                                : Metering::kOff};
}

SceneDescription::Film film_settings(const Section& keys) {
  return {keys.number("contrast"), keys.number("saturation"), keys.number("white_balance"), keys.number("vignette"),
          keys.number("grain")};
}

// A panorama has nothing past its edges.
void add_overscan(const Settings& settings, SceneDescription& scene) {
  const Section& render = settings["render"];
  if (scene.camera.lens_type != LensType::kEquirectangular) scene.output.overscan = render.number("overscan");
  const auto [width, height] = scene.output.canvas();
  if (const double most = key_named("output.width")->range.max; std::max(width, height) > most)
    throw InputError("{} makes the picture {}x{}, past the limit of {:g} pixels a side", render.locate("overscan"),
                     width, height, most);
}

void check_times(const SceneDescription& scene, const Section& output) {
  const auto [first, last] = std::ranges::minmax(scene.output.frames);
  try {
    for (const int frame : {first, last}) require_time_in_range(scene, frame);
  } catch (const InputError& error) {
    throw InputError("{}: {}", output.locate("frames"), error.what());
  }
}

}  // namespace

void require_time_in_range(const SceneDescription& scene, int frame) {
  const double time = scene.instant(frame).time;
  if (std::abs(time) > kMaxSceneTime + kOverrun)
    throw InputError("frame {} falls at {:g} s, past the limit of {:g} s and a day", frame, time, kMaxSceneTime);
}

Instant instant_at_time(const SceneDescription& scene, double time) {
  constexpr double kRounding = 1e-6;  // frames
  if (!(std::abs(time) <= kMaxSceneTime + kOverrun))
    throw InputError("the time must be a number from -{0:g} to {0:g} s, not {1}", kMaxSceneTime, time);
  if (scene.frames_per_second() == 0 && time != scene.time.start)
    throw InputError("time.speed is 0, so every frame is at {:g} s; set time.start to {:g}", scene.time.start, time);
  const Instant instant{scene.later(scene.instant(1), time - scene.time.start).frame, time};
  if (std::abs(instant.frame) > std::numeric_limits<int>::max() - 1)
    throw InputError("{:g} s is frame {:g}, past the limit of 2^31; raise time.speed, or move time.start", time,
                     instant.frame);
  return std::abs(std::remainder(instant.frame, 1)) < kRounding ? scene.instant(std::round(instant.frame)) : instant;
}

SceneDescription build_scene(const Settings& settings, std::string name, InputCache& files,
                             const std::optional<FrameBounds>& job) {
  files.begin_scene();
  Fingerprint of_images;
  const Section& output = settings["output"];
  const Section& time = settings["time"];

  // Member by member, since GCC 12 destroys parts of an aggregate twice if a later initialiser throws.
  SceneDescription scene{};
  scene.name = std::move(name);
  scene.input_files = settings.files();
  scene.output = {integer(output, "width"),
                  integer(output, "height"),
                  output.number("fps"),
                  output_frames(output, time),
                  output.find<std::string>("path"),
                  output.find<std::string>("codec"),
                  output.number("quality"),
                  output.text("colorspace") == "acescg" ? ColourSpace::kAcesCg : ColourSpace::kRec709,
                  0};
  scene.time = {time.number("start"), time.number("speed"), time.find<double>("loop")};
  scene.wind = {settings["wind"].first_value("speed").value(), settings["wind"].first_value("from").value()};
  scene.sea = sea_settings(settings, files, of_images);
  scene.sky = sky_settings(settings["sky"], files, of_images);
  if (scene.sky.image && scene.sky.image->is_black())
    scene.diagnostics.emplace_back("warning: sky.file is black above the horizon, so it gives no light");
  scene.sky_seed =
      static_cast<std::int64_t>(settings["sky"].find<double>("seed").value_or(settings["sea"].number("seed")));
  scene.water = water_settings(settings["water"]);
  scene.foam = {settings["foam"].first_value("amount").value(), settings["foam"].number("lifetime")};
  scene.spray = {settings["spray"].number("amount")};
  scene.render = render_settings(settings["render"]);
  scene.film = film_settings(settings["film"]);
  scene.sky.rain = settings["rain"].first_value("rate").value();
  check_times(scene, output);
  add_objects_and_ripples(settings, files, scene);
  add_camera(settings, files, scene);
  add_overscan(settings, scene);
  add_seabed(settings, files, scene);
  add_wave_systems(settings, files, scene);
  add_keyed_weather(settings, scene);
  add_lights(settings, scene);

  settings.add_to(scene.fingerprint);
  scene.fingerprint.add(of_images);
  std::ranges::copy(files.files_of_scene(), std::back_inserter(scene.input_files));
  // A program may change its folder before it saves.
  for (std::filesystem::path& file : scene.input_files) file = std::filesystem::absolute(file);
  warn_of_idle_keys(settings, job.value_or(bounds_of(scene.output.frames)), scene);
  return scene;
}

}  // namespace spindrift
