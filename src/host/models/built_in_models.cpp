#include "host/models/built_in_models.h"

#include <memory>
#include <string_view>
#include <utility>

#include "host/io/image.h"
#include "host/io/material.h"
#include "host/io/model.h"
#include "host/models/model_builder.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/lattice_noise.h"

namespace spindrift {
namespace {

Model make_sphere() {
  ModelBuilder builder;
  builder.set_material({0.75f, 0.15f, 0.02f}, {0.45f});
  builder.surface(48, 24, [](float u, float v) {
    const SinCos<float> azimuth = sincos_turns(u);
    const SinCos<float> polar = sincos_turns(0.5f * v);
    return Vec3f{azimuth.cos * polar.sin, polar.cos, azimuth.sin * polar.sin} * 0.5f;
  });
  return std::move(builder).finish();
}

Model make_box() {
  ModelBuilder builder;
  builder.set_material({0.6f, 0.6f, 0.58f}, {0.6f});
  builder.box({}, grey(0.5f), 0);
  return std::move(builder).finish();
}

// A lateral mark: a steel float 2.4 m across, and a lattice tower with a radar reflector, solar panels and a lantern.
Model make_buoy() {
  const Material steel{0.6f, 0, weathered_paint(grey(1.0f), 0.5f)};
  ModelBuilder builder;
  builder.set_material({0.018f, 0.02f, 0.01f}, {0.35f, 0, steel.colour_map});
  builder.lathe({}, {{0, -1.9f}, {0.3f, -1.9f}, {0.3f, -0.9f}, {1.2f, -0.55f}, {1.2f, 0}});
  for (int layer = 0; layer < 4; ++layer) {  // weed, and the stain above it
    builder.set_material(mix(Vec3f{0.018f, 0.02f, 0.01f}, Vec3f{0.16f, 0.025f, 0.014f}, square(to_float(layer) / 3)),
                         {0.25f, 0, steel.colour_map});
    builder.surface(128, 1, [&](float u, float v) {
      const float ragged = 0.12f + 0.06f * to_float(layer) + 0.05f * fractal_noise(Vec2f{u, 0}, 8, 4, 0.9f, 44 + layer);
      const SinCos<float> angle = sincos_turns(u);
      return Vec3f{angle.cos, 0, angle.sin} * (1.21f - 0.002f * to_float(layer)) + Vec3f{0, v * ragged, 0};
    });
  }
  builder.set_material(grey(1.0f), {0.6f, 0, weathered_paint({0.68f, 0.15f, 0.11f}, 1)});
  builder.lathe({}, {{1.2f, 0},
                     {1.2f, 0.5f},
                     {1.25f, 0.52f},
                     {1.25f, 0.6f},
                     {1.17f, 0.64f},
                     {0.3f, 0.76f},
                     {0.3f, 0.86f},
                     {0, 0.88f}});
  const auto leg = [](float corner, float y) {
    const SinCos<float> angle = sincos_turns(0.125f + 0.25f * corner);
    return Vec3f{angle.cos * (1 - 0.16f * y), y, angle.sin * (1 - 0.16f * y)};
  };
  for (const float corner : {0.0f, 1.0f, 2.0f, 3.0f}) {
    builder.tube({leg(corner, 0.66f), leg(corner, 3.6f)}, 0.045f);
    for (const float y : {0.8f, 1.6f, 2.4f}) builder.tube({leg(corner, y), leg(corner + 1, y)}, 0.025f);
    for (const float y : {0.8f, 1.6f}) builder.tube({leg(corner, y), leg(corner + 1, y + 0.8f)}, 0.02f);
    builder.tube({leg(corner + 0.5f, 0.66f) * 1.1f - grey(0.06f), leg(corner + 0.5f, 0.86f),
                  leg(corner + 0.5f, 0.68f) * Vec3f{0.85f, 1, 0.85f}},
                 0.025f);
    builder.surface(1, 1, [&](float u, float v) { return leg(corner, 2.45f + 1.05f * v) * Vec3f{u, 1, u}; });
    builder.tube({leg(corner, 3.6f), leg(corner, 3.6f) * Vec3f{1.15f, 1.12f, 1.15f}}, 0.014f);
  }
  builder.lathe(
      {}, {{0, 3.57f}, {0.48f, 3.57f}, {0.48f, 3.62f}, {0.09f, 3.62f}, {0.09f, 3.85f}, {0.13f, 3.87f}, {0.13f, 3.93f}},
      20);
  builder.lathe({}, {{0.48f, 4.02f}, {0.5f, 4.035f}, {0.48f, 4.05f}, {0.46f, 4.035f}, {0.48f, 4.02f}}, 20);
  builder.set_material({0.3f, 0.01f, 0.01f}, {0.08f});
  builder.lathe({}, {{0.1f, 3.93f}, {0.11f, 4.1f}, {0.09f, 4.18f}, {0.008f, 4.24f}, {0.004f, 4.45f}}, 12);
  for (const float side : {-1.0f, 1.0f}) {
    builder.set_material(grey(0.55f), {0.4f, 1});
    builder.box({0.4f * side, 3.2f, 0}, {0.015f, 0.26f, 0.2f}, 0);
    builder.set_material({0.008f, 0.012f, 0.04f}, {0.12f});
    builder.box({0.405f * side, 3.2f, 0}, {0.015f, 0.235f, 0.175f}, 0);
    builder.set_material(grey(0.62f), steel);
    builder.box({0, 2.72f, 0.41f * side}, {0.2f, 0.25f, 0.008f}, 0);
    builder.set_material(grey(0.02f), steel);
    for (const Quad<float>& stroke :
         {Quad<float>{0.06f, 2.54f, 0.06f, 2.9f}, {0.04f, 2.9f, -0.12f, 2.62f}, {-0.1f, 2.61f, -0.1f, 2.67f}}) {
      const float width = stroke.x == stroke.z && stroke.x < 0 ? 0.25f : 0.0f;  // the bar of a 4
      builder.surface(1, 1, [&](float u, float v) {
        return Vec3f{side * (mix(stroke.x, stroke.z, v) + mix(-0.035f, 0.035f + width, u)), mix(stroke.y, stroke.w, v),
                     side * 0.421f};
      });
    }
  }
  builder.set_material(grey(0.16f), steel);
  builder.box({0, 1.08f, 0}, {0.26f, 0.2f, 0.2f}, 0.02f);
  return std::move(builder).finish();
}

template <Model (*Make)()>
std::shared_ptr<const Model> cached_model() {
  static const auto model = std::make_shared<const Model>(Make());
  return model;
}

}  // namespace

std::shared_ptr<const Image> weathered_paint(const Vec3f& colour, float wear) {
  constexpr int kSide = 256;
  // Taste: these, and the mix of noises that masks each effect.
  constexpr float kMeanBrightness = 0.9f;
  constexpr float kBaseMottling = 0.03f;
  constexpr float kMottlingPerWear = 0.13f;
  constexpr Vec3f kRust{0.3f, 0.17f, 0.1f};  // sRGB
  constexpr float kDroppingsGrey = 0.8f;     // sRGB
  Image image(kSide, kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    const Vec2f at = convert<float>(Vec2{i % kSide, i / kSide}) * (1.0f / kSide);
    const float streaks = fractal_noise(Vec2f{8 * at.x, at.y}, 4, 3, 0.7f, 41);
    const float blotches = fractal_noise(at, 4, 6, 0.75f, 42);
    const float specks = fractal_noise(at, 32, 3, 0.9f, 43);
    const Vec3f faded =
        colour * saturate(kMeanBrightness + (kBaseMottling + kMottlingPerWear * wear) * (0.6f * streaks - blotches));
    const Vec3f rusted =
        mix(faded, kRust, wear * smoothstep(0.1f, 1.1f, 0.7f * streaks + 0.6f * blotches + 0.3f * specks));
    const Vec3f factor = mix(rusted, grey(kDroppingsGrey),
                             wear * smoothstep(1.1f, 1.6f, 0.6f * specks - 0.6f * streaks - 0.5f * blotches));
    store_rgb(Items<float>{i, 0, 1}, image.pixels.data(),
              to_int(255 * factor.x) | to_int(255 * factor.y) << 8 | to_int(255 * factor.z) << 16);
  }
  return std::make_shared<Image>(std::move(image));
}

std::shared_ptr<const Model> built_in_model(std::string_view name) {
  if (name == "sphere") return cached_model<make_sphere>();
  if (name == "box") return cached_model<make_box>();
  if (name == "buoy") return cached_model<make_buoy>();
  if (name == "speedboat") return cached_model<make_speedboat>();
  if (name == "ship") return cached_model<make_ship>();
  return name == "boat" ? cached_model<make_boat>() : nullptr;
}

}  // namespace spindrift
