#include "host/scene/camera_keys.h"

#include <ImathQuat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/input_cache.h"
#include "host/io/text.h"
#include "host/io/text_table.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/settings.h"
#include "host/scene/suggest.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

struct ChanRow {
  double frame;
  Vec3d position;
  std::array<double, 3> angles;  // degrees about x, y and z
  double vertical_fov;           // 0 if the file has none
};

ChanRow chan_row(const TextRow& row, const std::string& location) {
  if (row.cells.size() != 7 && row.cells.size() != 8)
    throw InputError(
        "{}: a row is frame, x, y, z, three angles and perhaps the vertical field of view, but this has {} columns",
        location, row.cells.size());
  std::array<double, 8> n{};
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    n[i] = number_or_nan(row.cells[i]);
    const double limit = i == 0 ? 1e9 : 1e7;
    if (!(std::abs(n[i]) <= limit))
      throw InputError("{0}: \"{1:.30}\" is not a number from -{2:g} to {2:g}", location, row.cells[i], limit);
  }
  if (row.cells.size() == 8 && (n[7] < 1 || n[7] > 170))
    throw InputError("{}: the vertical field of view must be from 1 to 170 degrees, not {}", location, n[7]);
  return {n[0], {n[1], n[2], n[3]}, {n[4], n[5], n[6]}, n[7]};
}

std::vector<ChanRow> read_chan(const std::filesystem::path& path) {
  std::vector<ChanRow> rows;
  for (const TextRow& text : read_columns(path)) {
    const std::string location = fmt::format("{}:{}", path.string(), text.line);
    const ChanRow row = chan_row(text, location);
    if (!rows.empty() && row.frame < rows.back().frame + 1e-6)
      throw InputError("{}: frames must ascend, but {} follows {}", location, row.frame, rows.back().frame);
    if (!rows.empty() && (row.vertical_fov > 0) != (rows.back().vertical_fov > 0))
      throw InputError("{}: the row has not as many columns as the one before; is the file cut off?", location);
    rows.push_back(row);
  }
  if (rows.empty()) throw InputError("\"{}\" holds no frames", path.string());
  return rows;
}

// Of q and -q, each is the one nearer to its predecessor, so that interpolation takes the shorter arc.
std::vector<Imath::Quatd> chan_rotations(const std::vector<ChanRow>& rows, const std::string& order) {
  std::vector<Imath::Quatd> rotations;
  for (const ChanRow& row : rows) {
    Imath::Quatd rotation;
    for (const char letter : order) {
      Imath::V3d axis(0);
      axis[letter - 'X'] = 1;
      rotation = Imath::Quatd().setAxisAngle(axis, radians(row.angles[letter - 'X'])) * rotation;
    }
    rotations.push_back(!rotations.empty() && (rotation ^ rotations.back()) < 0 ? -rotation : rotation);
  }
  return rotations;
}

void apply_camera_track(const Section& keys, const std::vector<ChanRow>& rows, SceneDescription& scene) {
  const auto column = [&](const auto& value_in_row) {
    std::vector<Track::Key> track(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) track[i] = {rows[i].frame, value_in_row(i)};
    return Track(Track::Clock::kFrame, std::move(track));
  };
  CameraSettings& camera = scene.camera;
  const auto axis = [&](double Vec3d::*component) {
    return column([&](std::size_t i) { return rows[i].position.*component; });
  };
  camera.position = {{axis(&Vec3d::x), axis(&Vec3d::y), axis(&Vec3d::z)}};
  const std::vector<Imath::Quatd> rotations = chan_rotations(rows, keys.text("rotation_order"));
  const auto component = [&](int which) { return column([&](std::size_t i) { return rotations[i][which]; }); };
  camera.rotation = {component(0), component(1), component(2), component(3)};
  if (rows.front().position.y < 0)
    scene.diagnostics.emplace_back("warning: camera.file starts under water; was it exported with y up?");
  // With no rotation about z, Blender's order and Nuke's agree.
  if (!keys.is_set("rotation_order") &&
      std::ranges::any_of(rows, [](const ChanRow& row) { return std::abs(row.angles[2]) > 1e-3; }))
    scene.diagnostics.emplace_back(
        R"(warning: camera.file is read in Blender's order, "XYZ"; for Nuke's, set camera.rotation_order = "ZXY")");

  if (rows.front().vertical_fov == 0 || camera.lens == CameraSettings::Lens::kOrthographic) return;
  const char* lens_key = keys.is_set("fov") ? "fov" : "vertical_fov";
  if (keys.layer_of(lens_key) == keys.layer_of("file"))
    throw InputError("{} contradicts camera.file, which has its own field of view; only a later layer can override it",
                     keys.locate(lens_key));
  if (keys.layer_of(lens_key) > keys.layer_of("file")) return;
  camera.lens = CameraSettings::Lens::kVerticalFov;
  camera.lens_size = column([&](std::size_t i) { return rows[i].vertical_fov; });
}

void set_follow_target(const Section& keys, SceneDescription& scene) {
  const std::string target = keys.text("follow");
  std::vector<std::string> names{"surface"};
  for (const SceneObject& object : scene.objects) names.push_back(object.name);
  const auto index = static_cast<int>(std::ranges::find(names, target) - names.begin());
  if (index == std::ssize(names))
    throw InputError("{} must be \"surface\" or the name of an object, not \"{:.60}\"; the nearest is \"{}\"",
                     keys.locate("follow"), target, nearest_name(target, names));
  scene.camera.follows_surface = index == 0;
  if (index > 0) scene.camera.followed_object = index - 1;
}

}  // namespace

void add_camera(const Section& keys, InputCache& files, SceneDescription& scene) {
  const auto axes = [&](std::string_view name) { return keys.get<std::vector<Track>>(name); };
  CameraSettings& camera = scene.camera;
  camera.position = keys.vector_track("position");
  camera.heading = keys.track("heading");
  camera.pitch = keys.track("pitch");
  camera.roll = keys.track("roll");
  if (keys.is_set("follow")) set_follow_target(keys, scene);
  camera.shift = {axes("shift")[0], axes("shift")[1]};
  if (keys.is_set("look_at")) {
    camera.look_at = keys.vector_track("look_at");
    const Vec3d aim = camera.look_at->at({}) - camera.position.at({});
    if (camera.look_at->axes[0].is_constant() && camera.position.axes[0].is_constant() && dot(aim, aim) == 0)
      throw InputError("{} is the camera's own position", keys.locate("look_at"));
  }
  using enum CameraSettings::Lens;
  camera.lens = keys.text("projection") == "orthographic" ? kOrthographic
                : keys.is_set("vertical_fov")             ? kVerticalFov
                                                          : kHorizontalFov;
  camera.lens_size = keys.track(camera.lens == kOrthographic  ? "extent"
                                : camera.lens == kVerticalFov ? "vertical_fov"
                                                              : "fov");
  if (!keys.is_set("file")) return;
  const auto rows = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read_chan); });
  apply_camera_track(keys, *rows, scene);
  scene.fingerprint.add(*rows).add(camera.lens_size);
}

}  // namespace spindrift
