#include "host/scene/pose_track.h"

#include <ImathQuat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/gltf_camera.h"
#include "host/io/input_cache.h"
#include "host/io/text.h"
#include "host/io/text_table.h"
#include "host/io/tracked_pose.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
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

PoseTrack track_through(std::vector<TrackedPose> poses) {
  // Of q and -q, each is the one nearer to its predecessor, so that interpolation takes the shorter arc.
  for (std::size_t i = 1; i < poses.size(); ++i) {
    if ((poses[i].rotation ^ poses[i - 1].rotation) < 0) poses[i].rotation = -poses[i].rotation;
  }
  const auto column = [&](const auto& value_in) {
    std::vector<Track::Key> track(poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) track[i] = {poses[i].frame, std::invoke(value_in, poses[i])};
    return Track(Track::Clock::kFrame, std::move(track));
  };
  const auto axis = [&](double Vec3d::*component) {
    return column([&](const TrackedPose& pose) { return pose.position.*component; });
  };
  const auto part = [&](int which) { return column([&](const TrackedPose& pose) { return pose.rotation[which]; }); };
  PoseTrack track{
      {{axis(&Vec3d::x), axis(&Vec3d::y), axis(&Vec3d::z)}}, {{part(0), part(1), part(2), part(3)}}, {}, {}};
  if (poses.front().vertical_fov > 0) track.vertical_fov = column(&TrackedPose::vertical_fov);
  if (poses.front().extent > 0) track.extent = column(&TrackedPose::extent);
  return track;
}

// `order` names the axes of the file's angles, the first turn first.
PoseTrack read_chan_track(const std::filesystem::path& path, const std::string& order) {
  const std::vector<ChanRow> rows = read_chan(path);
  std::vector<TrackedPose> poses;
  for (const ChanRow& row : rows) {
    Imath::Quatd rotation;
    for (const char letter : order) {
      Imath::V3d axis(0);
      axis[letter - 'X'] = 1;
      rotation = Imath::Quatd().setAxisAngle(axis, radians(row.angles[letter - 'X'])) * rotation;
    }
    poses.push_back({row.frame, row.position, rotation, row.vertical_fov});
  }
  PoseTrack track = track_through(std::move(poses));
  // With no rotation about z, Blender's order and Nuke's agree.
  track.depends_on_order = std::ranges::any_of(rows, [](const ChanRow& row) { return std::abs(row.angles[2]) > 1e-3; });
  return track;
}

PoseTrack read_gltf_track(const std::filesystem::path& path, const std::string& name, double frames_per_second) {
  GltfCamera camera = read_gltf_camera(path, name, frames_per_second);
  PoseTrack track = track_through(std::move(camera.poses));
  track.keys_per_second = camera.keys_per_second;
  track.dependencies = std::move(camera.files);
  return track;
}

}  // namespace

bool is_gltf(const std::filesystem::path& path) { return format_of(path) == ".gltf" || format_of(path) == ".glb"; }

std::shared_ptr<const PoseTrack> load_pose_track(const Section& keys, std::string_view table, InputCache& files,
                                                 SceneDescription& scene) {
  const std::string order = keys.text("rotation_order");
  const std::string name = keys.find<std::string>("name").value_or("");
  const double fps = scene.output.fps;
  const bool is_gltf_camera = table == "camera" && is_gltf(keys.text("file"));
  const auto read = [&](const std::filesystem::path& path) {
    return is_gltf_camera ? read_gltf_track(path, name, fps) : read_chan_track(path, order);
  };
  const std::string variant = is_gltf_camera ? fmt::format("{} {}", fps, name) : order;
  auto track = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read, variant); });
  if (const double rate = track->keys_per_second; rate > 0 && std::abs(rate / fps - 1) > 5e-4)
    scene.diagnostics.push_back(
        fmt::format("warning: camera.file is keyed {0:.5g} times a second, and output.fps is {1:g}; to keep its frame "
                    "numbers, set output.fps = {0:.5g}",
                    rate, fps));
  for (const Track& axis : track->position.axes) scene.fingerprint.add(axis.fingerprint());
  for (const Track& part : track->rotation.parts) scene.fingerprint.add(part.fingerprint());
  if (!keys.is_set("rotation_order") && track->depends_on_order)
    scene.diagnostics.push_back(fmt::format(
        R"(warning: {0}.file is read in Blender's order, "XYZ"; for Nuke's, set {0}.rotation_order = "ZXY")", table));
  return track;
}

}  // namespace spindrift
