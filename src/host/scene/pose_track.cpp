#include "host/scene/pose_track.h"

#include <ImathQuat.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <memory>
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

// `order` names the axes of the file's angles, the first turn first.
PoseTrack read_pose_track(const std::filesystem::path& path, const std::string& order) {
  const std::vector<ChanRow> rows = read_chan(path);
  const auto column = [&](const auto& value_in_row) {
    std::vector<Track::Key> track(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) track[i] = {rows[i].frame, value_in_row(i)};
    return Track(Track::Clock::kFrame, std::move(track));
  };
  const auto axis = [&](double Vec3d::*component) {
    return column([&](std::size_t i) { return rows[i].position.*component; });
  };
  const std::vector<Imath::Quatd> rotations = chan_rotations(rows, order);
  const auto component = [&](int which) { return column([&](std::size_t i) { return rotations[i][which]; }); };
  PoseTrack track{{{axis(&Vec3d::x), axis(&Vec3d::y), axis(&Vec3d::z)}},
                  {{component(0), component(1), component(2), component(3)}},
                  {},
                  std::ranges::any_of(rows, [](const ChanRow& row) { return std::abs(row.angles[2]) > 1e-3; })};
  if (rows.front().vertical_fov > 0) track.vertical_fov = column([&](std::size_t i) { return rows[i].vertical_fov; });
  return track;
}

}  // namespace

std::shared_ptr<const PoseTrack> load_pose_track(const Section& keys, std::string_view table, InputCache& files,
                                                 SceneDescription& scene) {
  const std::string order = keys.text("rotation_order");
  const auto read = [&](const std::filesystem::path& path) { return read_pose_track(path, order); };
  auto track = keys.read_file_of("file", [&](const auto& path) { return files.get(path, read, order); });
  for (const Track& axis : track->position.axes) scene.fingerprint.add(axis.fingerprint());
  for (const Track& part : track->rotation.parts) scene.fingerprint.add(part.fingerprint());
  // With no rotation about z, Blender's order and Nuke's agree.
  if (!keys.is_set("rotation_order") && track->turns_about_z)
    scene.diagnostics.push_back(fmt::format(
        R"(warning: {0}.file is read in Blender's order, "XYZ"; for Nuke's, set {0}.rotation_order = "ZXY")", table));
  return track;
}

}  // namespace spindrift
