#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "support/command_line.h"
#include "support/gltf.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class GltfCameras : public InFolder {
 protected:
  // A camera 2 m to the right of a rig that is twice life size, and 10 m up.
  GltfCameras() {
    file.json["cameras"] = Json::parse(R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}])");
    file.json["nodes"] = Json::parse(R"([{"children": [1], "scale": [2, 2, 2], "translation": [0, 10, 0]},
                                        {"camera": 0, "name": "shot", "translation": [1, 0, 0]}])");
    file.json["animations"] = Json::parse(R"([{"channels": [], "samplers": []}])");
  }

  void animate(const Json& target, const std::string& interpolation, const std::vector<float>& times,
               const std::vector<float>& values, const std::string& type) {
    const Json sampler{{"input", file.add_accessor(times, "SCALAR")},
                       {"output", file.add_accessor(values, type)},
                       {"interpolation", interpolation}};
    Json& animation = file.json["animations"][0];
    animation["channels"].push_back({{"sampler", animation["samplers"].size()}, {"target", target}});
    animation["samplers"].push_back(sampler);
  }

  SceneDescription scene(const Keys& keys = {}) {
    file.save("shot.glb");
    return scene_with("open-sea", Keys{"camera.file=shot.glb", "output.fps=24"} + keys);
  }

  Viewpoint view_at(int frame, const Keys& keys = {}) {
    const SceneDescription shot = scene(keys);
    return viewpoint_of(shot, whole_frame(shot, frame), {});
  }

  GltfBoard file;
};

TEST_F(GltfCameras, FollowTheirParentsAndEachKindOfInterpolation) {
  // A quarter of a turn to the left, by frame 24.
  animate({{"node", 0}, {"path", "rotation"}}, "LINEAR", {0, 1}, {0, 0, 0, 1, 0, -0.70710678f, 0, -0.70710678f},
          "VEC4");
  // y = 10 + t^3.
  animate({{"node", 0}, {"path", "translation"}}, "CUBICSPLINE", {0, 2},
          {0, 0, 0, 0, 10, 0, 0, 0, 0, 0, 12, 0, 0, 18, 0, 0, 0, 0}, "VEC3");
  animate(
      Json::parse(
          R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}})"),
      "STEP", {0, 17.0f / 24}, {0.5f, 1}, "SCALAR");
  const Viewpoint view = view_at(8);
  EXPECT_NEAR(view.eye.x, std::sqrt(3), 1e-6);
  EXPECT_NEAR(view.eye.y, 10 + 1.0 / 27, 1e-6);
  EXPECT_NEAR(view.eye.z, -1, 1e-6);
  EXPECT_NEAR(view.ahead.x, -0.5, 1e-6);
  EXPECT_NEAR(view.down.y, -1, 1e-6);
  EXPECT_NEAR(view_at(16).optics.scale.y, 540 / std::tan(0.25), 1e-3);
  EXPECT_NEAR(view_at(17).optics.scale.y, 540 / std::tan(0.5), 1e-3);
  EXPECT_NEAR(view_at(17, {"camera.fov=90"}).optics.scale.x, 960, 1e-6);
}

TEST_F(GltfCameras, OneOfSeveralIsPickedByName) {
  file.json["cameras"].push_back(
      Json::parse(R"({"type": "orthographic", "orthographic": {"xmag": 30, "ymag": 9, "znear": 0, "zfar": 9}})"));
  file.json["nodes"].push_back({{"camera", 1}, {"name", "plan"}, {"translation", {0, 50, 0}}});
  EXPECT_THAT(refusal([&] { scene(); }), HasSubstr(R"(camera.name to one of its cameras: "shot", "plan")"));
  const Viewpoint view = view_at(1, {"camera.name=plan"});
  EXPECT_FALSE(view.is_perspective());
  EXPECT_EQ(view.optics.scale.x, 32);
}

TEST_F(GltfCameras, AnotherRateOrADamagedFileIsNamed) {
  std::vector<float> times(12);
  for (int i = 0; i < 12; ++i) times[i] = static_cast<float>(i + 1) / 24;
  animate({{"node", 1}, {"path", "translation"}}, "LINEAR", times, std::vector<float>(36), "VEC3");
  EXPECT_THAT(scene().diagnostics, IsEmpty());
  EXPECT_THAT(scene({"output.fps=30"}).diagnostics, ElementsAre(HasSubstr("set output.fps = 24")));
  const GltfBoard whole = file;
  const auto refusal_with = [&](const std::vector<float>& keys, const std::vector<float>& scales) {
    file = whole;
    animate({{"node", 0}, {"path", "scale"}}, "LINEAR", keys, scales, "VEC3");
    return refusal([&] { scene(); });
  };
  EXPECT_THAT(refusal_with({1, 0}, {1, 1, 1, 1, 1, 1}), HasSubstr("don't ascend"));
  EXPECT_THAT(refusal_with({0, 1}, {1, 1, 1}), HasSubstr("as many values"));
  EXPECT_THAT(refusal_with({0, 1e30f}, {1, 1, 1, 1, 1, 1}), HasSubstr("past the limit"));
  EXPECT_THAT(refusal_with({0, 1}, {1, 1, 1, 0, 0, 0}), HasSubstr("at frame 24"));
  EXPECT_THAT(refusal_with({0, 1}, {1, 1, 1, NAN, 1, 1}), HasSubstr("its camera is"));
  file = whole;
  file.json["nodes"][1]["children"] = {0};
  EXPECT_THAT(refusal([&] { scene(); }), HasSubstr("nodes deep"));
  file = GltfBoard();
  EXPECT_THAT(refusal([&] { scene(); }), HasSubstr("it has no camera"));
}

}  // namespace
}  // namespace spindrift
