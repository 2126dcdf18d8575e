#include "host/objects/built_in_models.h"

#include "host/noise/lattice_noise.h"
#include "host/objects/model_builder.h"

namespace spindrift {
namespace {

Model make_sphere() {
  ModelBuilder build;
  build.paint({0.75f, 0.15f, 0.02f}, {0.45f});
  build.sheet(48, 24, [](float u, float v) {
    const SinCos<float> round = sincos_turns(u);
    const SinCos<float> down = sincos_turns(0.5f * v);
    return Vec3f{round.cos * down.sin, down.cos, round.sin * down.sin} * 0.5f;
  });
  return std::move(build).finish();
}

Model make_box() {
  ModelBuilder build;
  build.paint({0.6f, 0.6f, 0.58f}, {0.6f});
  build.block({}, grey(0.5f), 0);
  return std::move(build).finish();
}

// A lateral mark: a steel float 2.4 m across, and a lattice tower with a radar reflector, solar panels and a lantern.
Model make_buoy() {
  const Material steel{0.6f, 0, weathered(grey(1.0f), 0.5f)};
  ModelBuilder build;
  build.paint({0.018f, 0.02f, 0.01f}, {0.35f, 0, steel.colour_map});
  build.lathe({}, {{0, -1.9f}, {0.3f, -1.9f}, {0.3f, -0.9f}, {1.2f, -0.55f}, {1.2f, 0}});
  for (int layer = 0; layer < 4; ++layer) {  // weed, and the stain above it
    build.paint(mix(Vec3f{0.018f, 0.02f, 0.01f}, Vec3f{0.16f, 0.025f, 0.014f}, square(to_float(layer) / 3)),
                {0.25f, 0, steel.colour_map});
    build.sheet(128, 1, [&](float u, float v) {
      const float ragged = 0.12f + 0.06f * to_float(layer) + 0.05f * fractal_noise({u, 0}, 8, 4, 0.9f, 44 + layer);
      const SinCos<float> turn = sincos_turns(u);
      return Vec3f{turn.cos, 0, turn.sin} * (1.21f - 0.002f * to_float(layer)) + Vec3f{0, v * ragged, 0};
    });
  }
  build.paint(grey(1.0f), {0.6f, 0, weathered({0.68f, 0.15f, 0.11f}, 1)});
  build.lathe({}, {{1.2f, 0},
                   {1.2f, 0.5f},
                   {1.25f, 0.52f},
                   {1.25f, 0.6f},
                   {1.17f, 0.64f},
                   {0.3f, 0.76f},
                   {0.3f, 0.86f},
                   {0, 0.88f}});
  const auto leg = [](float corner, float y) {
    const SinCos<float> turn = sincos_turns(0.125f + 0.25f * corner);
    return Vec3f{turn.cos * (1 - 0.16f * y), y, turn.sin * (1 - 0.16f * y)};
  };
  for (const float corner : {0.0f, 1.0f, 2.0f, 3.0f}) {
    build.tube({leg(corner, 0.66f), leg(corner, 3.6f)}, 0.045f);
    for (const float y : {0.8f, 1.6f, 2.4f}) build.tube({leg(corner, y), leg(corner + 1, y)}, 0.025f);
    for (const float y : {0.8f, 1.6f}) build.tube({leg(corner, y), leg(corner + 1, y + 0.8f)}, 0.02f);
    build.tube({leg(corner + 0.5f, 0.66f) * 1.1f - grey(0.06f), leg(corner + 0.5f, 0.86f),
                leg(corner + 0.5f, 0.68f) * Vec3f{0.85f, 1, 0.85f}},
               0.025f);
    build.sheet(1, 1, [&](float u, float v) { return leg(corner, 2.45f + 1.05f * v) * Vec3f{u, 1, u}; });
    build.tube({leg(corner, 3.6f), leg(corner, 3.6f) * Vec3f{1.15f, 1.12f, 1.15f}}, 0.014f);
  }
  build.lathe(
      {}, {{0, 3.57f}, {0.48f, 3.57f}, {0.48f, 3.62f}, {0.09f, 3.62f}, {0.09f, 3.85f}, {0.13f, 3.87f}, {0.13f, 3.93f}},
      20);
  build.lathe({}, {{0.48f, 4.02f}, {0.5f, 4.035f}, {0.48f, 4.05f}, {0.46f, 4.035f}, {0.48f, 4.02f}}, 20);
  build.paint({0.3f, 0.01f, 0.01f}, {0.08f});
  build.lathe({}, {{0.1f, 3.93f}, {0.11f, 4.1f}, {0.09f, 4.18f}, {0.008f, 4.24f}, {0.004f, 4.45f}}, 12);
  for (const float side : {-1.0f, 1.0f}) {
    build.paint(grey(0.55f), {0.4f, 1});
    build.block({0.4f * side, 3.2f, 0}, {0.015f, 0.26f, 0.2f}, 0);
    build.paint({0.008f, 0.012f, 0.04f}, {0.12f});
    build.block({0.405f * side, 3.2f, 0}, {0.015f, 0.235f, 0.175f}, 0);
    build.paint(grey(0.62f), steel);
    build.block({0, 2.72f, 0.41f * side}, {0.2f, 0.25f, 0.008f}, 0);
    build.paint(grey(0.02f), steel);
    for (const Quad<float>& stroke :
         {Quad<float>{0.06f, 2.54f, 0.06f, 2.9f}, {0.04f, 2.9f, -0.12f, 2.62f}, {-0.1f, 2.61f, -0.1f, 2.67f}}) {
      const float width = stroke.x == stroke.z && stroke.x < 0 ? 0.25f : 0.0f;  // the bar of a 4
      build.sheet(1, 1, [&](float u, float v) {
        return Vec3f{side * (mix(stroke.x, stroke.z, v) + mix(-0.035f, 0.035f + width, u)), mix(stroke.y, stroke.w, v),
                     side * 0.421f};
      });
    }
  }
  build.paint(grey(0.16f), steel);
  build.block({0, 1.08f, 0}, {0.26f, 0.2f, 0.2f}, 0.02f);
  return std::move(build).finish();
}

template <Model (*Make)()>
std::shared_ptr<const Model> made_once() {
  static const auto model = std::make_shared<const Model>(Make());
  return model;
}

}  // namespace

std::shared_ptr<const Picture> weathered(const Vec3f& colour, float wear) {
  constexpr int kSide = 256;
  Picture picture(kSide, kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    const Vec2f at = convert<float>(Vec2{i % kSide, i / kSide}) * (1.0f / kSide);
    const float streaks = fractal_noise({8 * at.x, at.y}, 4, 3, 0.7f, 41);
    const float blots = fractal_noise(at, 4, 6, 0.75f, 42);
    const float specks = fractal_noise(at, 32, 3, 0.9f, 43);
    const Vec3f faded = colour * saturate(0.9f + (0.03f + 0.13f * wear) * (0.6f * streaks - blots));
    const Vec3f rusted = mix(faded, Vec3f{0.3f, 0.17f, 0.1f},
                             wear * smoothstep(0.1f, 1.1f, 0.7f * streaks + 0.6f * blots + 0.3f * specks));
    const Vec3f factor = mix(
        rusted, grey(0.8f), wear * smoothstep(1.1f, 1.6f, 0.6f * specks - 0.6f * streaks - 0.5f * blots));  // droppings
    store_rgb(Items<float>{i, 0, 1}, picture.pixels.data(),
              to_int(255 * factor.x) | to_int(255 * factor.y) << 8 | to_int(255 * factor.z) << 16);
  }
  return std::make_shared<Picture>(std::move(picture));
}

std::shared_ptr<const Model> built_in_model(std::string_view name) {
  if (name == "sphere") return made_once<make_sphere>();
  if (name == "box") return made_once<make_box>();
  if (name == "buoy") return made_once<make_buoy>();
  return name == "boat" ? made_once<make_boat>() : nullptr;
}

}  // namespace spindrift
