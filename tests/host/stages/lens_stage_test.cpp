// Distorted, fisheye and equirectangular pictures.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "host/frame/lens_faces.h"
#include "host/frame/pass.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/plates.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

struct TestLens {
  std::string keys;
  std::function<Vec2d(const Vec3d&)> project;  // from view space, with the first pixel's centre at (0, 0)
};

// As OpenCV's manual writes it.
Vec2d through_barrel(const Vec3d& v) {
  const double x = v.x / v.z, y = v.y / v.z, r2 = x * x + y * y;
  const double radial = 1 - 0.35 * r2 + 0.14 * r2 * r2 - 0.02 * r2 * r2 * r2;
  return {100 * (x * radial + 2 * 0.004 * x * y - 0.003 * (r2 + 2 * x * x)) + 77,
          103 * (y * radial + 0.004 * (r2 + 2 * y * y) - 2 * 0.003 * x * y) + 47};
}

std::vector<TestLens> test_lenses() {
  return {{"camera={intrinsics=[100,103,77,47],distortion=[-0.35,0.14,0.004,-0.003,-0.02]}", through_barrel},
          {"camera={projection='fisheye',fov=300}",
           [](const Vec3d& v) {
             const double aside = std::hypot(v.x, v.y);
             return Vec2d{v.x, v.y} * (std::atan2(aside, v.z) / aside * 160 / (kHalfTurn * 5 / 3)) + Vec2d{79.5, 44.5};
           }},
          {"camera.projection=equirectangular", [](const Vec3d& v) {
             return Vec2d{std::atan2(v.x, v.z) * 80 / kHalfTurn + 79.5,
                          std::atan2(v.y, std::hypot(v.x, v.z)) * 90 / kHalfTurn + 44.5};
           }}};
}

Vec3d in_camera_of(const Json& metadata, const Vec3d& place) {
  const auto row = [&](int i) {
    const std::array<double, 4> m = metadata["camera"]["world_to_camera"][i];
    return dot(Vec3d{m[0], m[1], m[2]}, place) + m[3];
  };
  return {row(0), row(1), row(2)};
}

const Keys kLensScene{"time.speed=0", "camera={pitch=-20,roll=8,heading=[{frame=15,value=0},{frame=16,value=3}]}",
                      "camera.position=[{frame=15,value=[0,6,0]},{frame=16,value=[0.3,6,0]}]",
                      "objects.ahead={mesh='box',scale=[8,6,3],position=[4,0,-9]}",
                      "objects.astern={mesh='box',scale=4,position=[0,0,9]}"};

TEST_F(Plates, DataPassesFollowEachLens) {
  for (const auto& [keys, project] : test_lenses()) {
    SCOPED_TRACE(keys);
    plate("open-sea", kLensScene + Keys{keys}, "depth", {"-f", "16"});
    const Json next = Json::parse(contents("plate.json"));
    const ExrFile file = plate("open-sea", kLensScene + Keys{keys}, "position,motion,id");
    const Json now = Json::parse(contents("plate.json"));
    int solid = 0;
    file.for_each_pixel([&, &project = project](int x, int y) {
      if (file.at("id.Y", x, y) == 0) return;
      ++solid;
      const Vec3d seen = in_camera_of(now, layer(file, "position", x, y));
      const Vec2d miss = project(seen) - Vec2{x, y};
      ASSERT_LT(std::hypot(miss.x, miss.y), 0.02) << x << ", " << y;
      ASSERT_NEAR(
          file.at("Z", x, y) / (now["camera"]["world_to_pixel"].is_null() ? std::sqrt(dot(seen, seen)) : seen.z), 1,
          1e-4);
      const Vec2d moved = project(in_camera_of(next, layer(file, "position", x, y))) - Vec2{x, y};
      ASSERT_NEAR(file.at("motion.X", x, y), std::remainder(moved.x, 160), 0.03) << x << ", " << y;
      ASSERT_NEAR(file.at("motion.Y", x, y), moved.y, 0.03) << x << ", " << y;
    });
    EXPECT_GT(solid, 5000);
    EXPECT_GE(now["horizon"]["points"].size(), 3U);
    for (const std::array<double, 2> point : now["horizon"]["points"]) {
      const int x = std::clamp(static_cast<int>(point[0]), 0, 159), y = static_cast<int>(point[1]);
      if (x == 0 || x == 159 || y < 3 || y > 86 || file.at("id.Y", x, y) > 1) continue;
      EXPECT_NE(file.at("id.Y", x, y - 3), file.at("id.Y", x, y + 3)) << x << ", " << y;
    }
  }
}

TEST_F(Plates, MattesIdsAndLabelsAgreeThroughEachLens) {
  for (const TestLens& lens : test_lenses()) {
    SCOPED_TRACE(lens.keys);
    const ExrFile file = plate("open-sea", kLensScene + Keys{lens.keys}, "id,matte", {"--labels", "labels.json"});
    const Json labels = Json::parse(contents("labels.json"))["annotations"];
    ASSERT_GE(labels.size(), lens.keys.ends_with("equirectangular") ? 2U : 1U);
    for (const Json& label : labels) {
      const std::string matte = "matte." + label["name"].get<std::string>();
      Vec3d by_id{}, by_matte{};
      file.for_each_pixel([&](int x, int y) {
        const Vec3d moments{1.0 * ((x + 40) % 160), 1.0 * y, 1};
        if (file.at("id.Y", x, y) == label["object_id"]) by_id = by_id + moments;
        by_matte = by_matte + moments * file.at(matte, x, y);
      });
      EXPECT_EQ(label["area"], by_id.z);
      EXPECT_NEAR(by_matte.z / by_id.z, 1, 0.06);
      EXPECT_NEAR(by_matte.x / by_matte.z, by_id.x / by_id.z, 0.3);
      EXPECT_NEAR(by_matte.y / by_matte.z, by_id.y / by_id.z, 0.3);
      EXPECT_LT(label["hidden_by_water"], 0.3);
      EXPECT_EQ(label["truncated"], false);
    }
  }
}

TEST_F(Plates, APanoramaIsAsBrightAsAPinholeInEveryDirection) {
  const Keys keys{"sky={clouds=0,high_clouds=0}", "sun={elevation=40,azimuth=25}", "wind.speed=5",
                  "camera={position=[0,9,0],roll=0}"};
  const ExrFile all = plate("open-sea", keys + Keys{"camera={projection='equirectangular',pitch=0,heading=0}",
                                                    "output={width=1024,height=512}"});
  for (const auto [heading, pitch] : {Vec2{25, 40}, {25, -35}, {-30, 0}, {180, -10}, {240, -48}, {200, 89}, {0, -89}}) {
    const ExrFile one =
        plate("open-sea", keys + Keys{fmt::format("camera={{fov=40,heading={},pitch={}}}", heading, pitch),
                                      "output={width=120,height=120}"});
    const Json metadata = Json::parse(contents("plate.json"));
    const double edge = std::tan(kHalfTurn / 9);
    // Each is the radiance over the view's solid angle.
    double of_pinhole = 0, of_panorama = 0;
    one.for_each_pixel([&](int x, int y) {
      const Vec3d ray{(x - 59.5) / 60 * edge, (y - 59.5) / 60 * edge, 1};
      of_pinhole += one.at("G", x, y) * std::pow(dot(ray, ray), -1.5) * std::pow(edge / 60, 2);
    });
    const Vec3d ahead = in_camera_of(metadata, {0, 9, 0});
    const std::array axes{in_camera_of(metadata, {1, 9, 0}) - ahead, in_camera_of(metadata, {0, 10, 0}) - ahead,
                          in_camera_of(metadata, {0, 9, -1}) - ahead};
    all.for_each_pixel([&](int x, int y) {
      const double around = (x - 511.5) * kHalfTurn / 512, up = (255.5 - y) * kHalfTurn / 512;
      const Vec3d ray =
          (axes[0] * std::sin(around) + axes[2] * std::cos(around)) * std::cos(up) + axes[1] * std::sin(up);
      if (std::max(std::abs(ray.x), std::abs(ray.y)) < edge * ray.z)
        of_panorama += all.rgb(x, y).y * std::cos(up) * std::pow(kHalfTurn / 512, 2);
    });
    EXPECT_NEAR(of_panorama / of_pinhole, 1, 0.02) << heading << ", " << pitch;
  }
}

TEST_F(Plates, SprayCoversAsMuchWhereverTheCameraAims) {
  // In steradians, with the horizon in the middle of the picture or near its top.
  const auto cover_at = [](int pitch) {
    const ExrFile file =
        plate("whitecaps",
              {"output={width=480,height=480,frames=60}", fmt::format("camera={{fov=60,heading=270,pitch={}}}", pitch)},
              "matte");
    const double step = std::tan(kHalfTurn / 6) / 240, tilt = pitch * kHalfTurn / 180;
    double cover = 0;
    file.for_each_pixel([&](int x, int y) {
      const Vec3d ray{(x - 239.5) * step, (y - 239.5) * step, 1};
      if (std::abs(ray.x) < 0.4 * (std::cos(tilt) + ray.y * std::sin(tilt)))
        cover += file.at("matte.spray", x, y) * std::pow(dot(ray, ray), -1.5) * step * step;
    });
    return cover;
  };
  EXPECT_NEAR(cover_at(-22) / cover_at(0), 1, 0.1);
}

TEST_F(Plates, APanoramaHasNoSeamAndOneExposure) {
  const auto turned = [](int heading) {
    return plate("open-sea",
                 {"unset=['waves']", "waves.local.height=0", "sun={elevation=12,azimuth=170}", "render.bloom=0.1",
                  "output={width=256,height=128}",
                  fmt::format("camera={{projection='equirectangular',pitch=0,heading={}}}", heading)},
                 "reflection,body");
  };
  const ExrFile astern = turned(0);
  const double gain = Json::parse(contents("plate.json"))["display_gain"];
  const ExrFile abeam = turned(90);
  EXPECT_EQ(Json::parse(contents("plate.json"))["display_gain"], gain);
  // A quarter of a turn puts the picture's edge, and each face's, in the middle of a face.
  for (int x = 0; x < 256; ++x) {
    const auto ratio_in = [&](const char* channel, int first_row, int end_row) {
      double turned_sum = 0, sum = 0;
      for (int y = first_row; y < end_row; ++y) {
        turned_sum += astern.at(channel, (x + 64) % 256, y);
        sum += abeam.at(channel, x, y);
      }
      return turned_sum / sum;
    };
    // The sun's own disc and its glints fall on other pixels, so they are left out.
    EXPECT_NEAR(ratio_in("G", 0, 48), 1, 0.01) << x;
    EXPECT_NEAR(ratio_in("reflection.G", 72, 128), 1, 0.02) << x;
    EXPECT_NEAR(ratio_in("body.G", 72, 128), 1, 0.02) << x;
  }
}

TEST_F(Plates, ALensOfAnyShapeNeedsNoMoreThanItsPixels) {
  for (const char* lens : {"camera.projection=equirectangular", "camera={projection='fisheye',fov=360}"}) {
    for (const auto [width, height] : {Vec2{1, 1}, {200, 2}, {2, 300}, {3, 5}, {1, 2000}}) {
      const SceneDescription scene =
          small_scene("open-sea", {lens, fmt::format("output={{width={},height={}}}", width, height)});
      const std::vector<Pass> views = views_of(scene, whole_frame(scene, 1));
      EXPECT_LE(views.size(), 64U);
      for (const Pass& view : views)
        EXPECT_LT(std::max(view.rect.width, view.rect.height), 30 + 2 * std::max(width, height)) << lens << width;
    }
  }
}

TEST_F(Plates, ABoatIsVisibleInItsOwnWake) {
  ASSERT_EQ(run({"render", "boat", "-f", "1", "-s", "320x180", "-o", "a.png", "--labels", "a.json"}).status, 0);
  EXPECT_EQ(Json::parse(contents("a.json"))["annotations"].at(0)["visible"], true);
}

TEST_F(Plates, AFisheyeIsBlackOutsideItsCircle) {
  const ExrFile file =
      plate("open-sea", {"camera={projection='fisheye',vertical_fov=200,pitch=-90}", "render.transparent=true"}, "id");
  // The sea fills 180 of the 200 degrees.
  EXPECT_NEAR(file.sum("A") / (kHalfTurn * 40.5 * 40.5), 1, 0.01);
  const ExrFile opaque = plate("open-sea", {"camera={projection='fisheye',vertical_fov=200,pitch=90}"}, "id");
  opaque.for_each_pixel([&](int x, int y) {
    const double radius = std::hypot(x - 79.5, y - 44.5);
    if (std::abs(radius - 45) < 0.6) return;
    ASSERT_EQ(opaque.at("G", x, y) > 0, radius < 45);
    ASSERT_EQ(opaque.at("id.Y", x, y) > 0 && radius > 45, false);
  });
}

}  // namespace
}  // namespace spindrift
