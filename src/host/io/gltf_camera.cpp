#include "host/io/gltf_camera.h"

#include <ImathMatrix.h>
#include <ImathMatrixAlgo.h>
#include <ImathQuat.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/io/gltf_curve.h"
#include "host/io/gltf_file.h"
#include "host/io/tracked_pose.h"

namespace spindrift {
namespace {

// The camera's node, and then each one above it.
std::vector<int> camera_lineage(const tinygltf::Model& file, const std::string& wanted) {
  constexpr std::size_t kDeepest = 64;
  std::map<int, int> parents;
  for (int node = 0; node < std::ssize(file.nodes); ++node) {
    for (const int child : file.nodes[node].children) parents[child] = node;
  }
  std::vector<int> lineage;
  std::vector<std::string> names;
  for (int node = 0; node < std::ssize(file.nodes); ++node) {
    if (file.nodes[node].camera < 0) continue;
    const std::string& own = names.emplace_back(file.nodes[node].name);
    // Blender, before version 4, hangs the camera on a child of the object that has its name.
    if (wanted.empty() || own == wanted || own == wanted + "_Orientation" ||
        gltf_item(file.cameras, file.nodes[node].camera, "camera").name == wanted)
      lineage.push_back(node);
  }
  if (names.empty()) throw InputError("it has no camera; in Blender's exporter, include Cameras");
  if (lineage.size() != 1)
    throw InputError("set camera.name to one of its cameras: \"{:.400}\"",
                     fmt::format("{}", fmt::join(names, "\", \"")));
  while (parents.contains(lineage.back())) {
    if (lineage.size() == kDeepest) throw InputError("its camera is past the limit of {} nodes deep", kDeepest);
    lineage.push_back(parents[lineage.back()]);
  }
  return lineage;
}

class AnimatedCamera {
 public:
  AnimatedCamera(const tinygltf::Model& file, const std::string& name)
      : file_(file), lineage_(camera_lineage(file, name)) {
    const int camera = file.nodes[lineage_.front()].camera;
    lens_ = &gltf_item(file.cameras, camera, "camera");
    lens_pointer_ = fmt::format("/cameras/{}/{}", camera, is_orthographic() ? "orthographic/xmag" : "perspective/yfov");
    std::vector<std::string> wanted{lens_pointer_};
    for (const int node : lineage_) {
      for (const char* part : {"scale", "rotation", "translation"}) wanted.push_back(pointer_to(node, part));
    }
    for (const tinygltf::Animation& animation : file.animations) {
      for (const tinygltf::AnimationChannel& channel : animation.channels) {
        const std::string& path = channel.target_path;
        const std::string pointer = path.starts_with('/') ? path : pointer_to(channel.target_node, path);
        if (std::ranges::count(wanted, pointer) > 0)
          curves_.try_emplace(pointer, file, gltf_item(animation.samplers, channel.sampler, "sampler"));
      }
    }
  }

  [[nodiscard]] const std::map<std::string, GltfCurve>& curves() const { return curves_; }

  [[nodiscard]] TrackedPose at(double frame, double time) const {
    Imath::M44d matrix;
    for (const int index : lineage_) {
      const tinygltf::Node& node = file_.nodes[index];
      matrix *= node_matrix(node, value(pointer_to(index, "scale"), node.scale, time),
                            value(pointer_to(index, "rotation"), node.rotation, time),
                            value(pointer_to(index, "translation"), node.translation, time));
    }
    const Imath::V3d place = matrix.translation();
    if (!(place.length() <= 1e7) || !(std::abs(matrix.determinant()) > 0) || !std::isfinite(matrix.determinant()) ||
        !Imath::removeScalingAndShear(matrix, false))
      throw InputError("at frame {}, its camera is scaled to nothing or is past the limit of 1e+07 m", frame);
    TrackedPose pose{frame, {place.x, place.y, place.z}, Imath::extractQuat(matrix)};
    const double size =
        value(lens_pointer_, {is_orthographic() ? lens_->orthographic.xmag : lens_->perspective.yfov}, time).front();
    (is_orthographic() ? pose.extent : pose.vertical_fov) = is_orthographic() ? 2 * size : degrees(size);
    if (is_orthographic() ? !(pose.extent >= 0.1 && pose.extent <= 1e5)
                          : !(pose.vertical_fov >= 1 && pose.vertical_fov <= 170))
      throw InputError("at frame {}, its camera's view is not from 1 to 170 degrees high, or 0.1 to 100000 m wide",
                       frame);
    return pose;
  }

 private:
  static std::string pointer_to(int node, const std::string& part) { return fmt::format("/nodes/{}/{}", node, part); }

  [[nodiscard]] bool is_orthographic() const { return lens_->type == "orthographic"; }

  [[nodiscard]] std::vector<double> value(const std::string& pointer, const std::vector<double>& still,
                                          double time) const {
    const auto curve = curves_.find(pointer);
    return curve == curves_.end() ? still : curve->second.at(time);
  }

  const tinygltf::Model& file_;
  std::vector<int> lineage_;
  const tinygltf::Camera* lens_;
  std::string lens_pointer_;
  std::map<std::string, GltfCurve> curves_;  // by their JSON pointers
};

double rate_of_keys(const std::vector<double>& times) {
  constexpr std::size_t kFewest = 8;
  if (times.size() < kFewest) return 0;
  const double rate = static_cast<double>(times.size() - 1) / (times.back() - times.front());
  const auto is_uneven = [&](double before, double after) { return std::abs((after - before) * rate - 1) > 0.01; };
  return std::ranges::adjacent_find(times, is_uneven) == times.end() ? rate : 0;
}

}  // namespace

GltfCamera read_gltf_camera(const std::filesystem::path& path, const std::string& name, double frames_per_second) try {
  constexpr double kMostFrames = 200'000, kRounding = 0.01;  // frames
  GltfCamera result{};
  tinygltf::Model file = load_gltf(path, result.files);
  decompress_gltf(file);
  const AnimatedCamera camera(file, name);
  double first = camera.curves().empty() ? 1 : INFINITY;
  double last = camera.curves().empty() ? 1 : -INFINITY;
  for (const auto& [pointer, curve] : camera.curves()) {
    first = std::min(first, std::floor(curve.times().front() * frames_per_second + kRounding));
    last = std::max(last, std::ceil(curve.times().back() * frames_per_second - kRounding));
    result.keys_per_second = std::max(result.keys_per_second, rate_of_keys(curve.times()));
  }
  if (last - first > kMostFrames || std::max(-first, last) > 1e9)
    throw InputError("its animation runs from frame {:g} to {:g}, past the limit of {:g} frames", first, last,
                     kMostFrames);
  for (int i = 0; i <= last - first; ++i) result.poses.push_back(camera.at(first + i, (first + i) / frames_per_second));
  return result;
} catch (const InputError& error) {
  throw InputError("can't use \"{}\" as a camera: {}", path.string(), error.what());
}

}  // namespace spindrift
