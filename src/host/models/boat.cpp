// A fishing launch of 7.4 m, with a wheelhouse and an open cockpit.
#include <functional>
#include <utility>
#include <vector>

#include "host/io/material.h"
#include "host/io/model.h"
#include "host/models/built_in_models.h"
#include "host/models/model_builder.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

constexpr float kKeel = -0.45f;
constexpr float kForedeck = 0.52f;  // where it begins, as a fraction of the length from the stern
constexpr Vec3f kWhitePaint{0.68f, 0.68f, 0.66f};
constexpr Vec3f kTeak{0.13f, 0.07f, 0.035f};

// `along` runs from 0 at the stern to 1 at the stem.
float sheer(float along) { return 0.74f + 0.6f * square(along); }

Vec3f hull_point(float along, float y, float side) {
  const float up = saturate((y - kKeel) / (sheer(along) - kKeel));
  const float half_beam = (1.12f + 0.5f * along * (1 - along)) * (1 - power(along, 4.2f));
  return {side * half_beam * power(up, 0.18f + 0.62f * power(along, 2.5f)), y,
          3.6f - 7.4f * along + 1.1f * power(along, 4) * (1 - up) + 0.15f * (1 - along) * (up - 1)};
}

Vec3f gunwale(float along, float side, float inset = 0, float rise = 0) {
  const Vec3f edge = hull_point(along, sheer(along), side);
  return {side * max(abs(edge.x) - inset, 0.0f), edge.y + rise, edge.z};
}

std::vector<Vec3f> along_gunwale(float from, float side, float inset, float rise) {
  std::vector<Vec3f> path(21);
  for (int i = 0; i <= 20; ++i) path[i] = gunwale(mix(from, 1.0f, to_float(i) / 20), side, inset, rise);
  return path;
}

void add_hull(ModelBuilder& builder, const Material& gloss, const Material& matt) {
  const auto strake = [&](const Vec3f& colour, int rows, const std::function<Vec2f(float)>& heights) {
    builder.set_material(colour, gloss);
    const auto at = [&](float along, float v, float side) {
      return hull_point(along, mix(heights(along).x, heights(along).y, v), side);
    };
    for (const float side : {-1.0f, 1.0f})
      builder.surface(24, rows, [&](float u, float v) { return at(u * (1.4f - 0.4f * u), v, side); });
    builder.surface(1, rows, [&](float u, float v) { return at(0, v, 2 * u - 1); });
  };
  strake({0.12f, 0.02f, 0.015f}, 4, [](float) { return Vec2f{kKeel, 0.05f}; });
  strake(kWhitePaint, 1, [](float) { return Vec2f{0.05f, 0.12f}; });
  strake({0.008f, 0.022f, 0.06f}, 3, [](float along) { return Vec2f{0.12f, sheer(along) - 0.2f}; });
  strake(kWhitePaint, 1, [](float along) { return Vec2f{sheer(along) - 0.2f, sheer(along)}; });
  const auto inner = [](float along, float side, float v) {
    return mix(gunwale(along, side, 0.16f), hull_point(along, 0.16f, 0.85f * side), v) -
           Vec3f{0, 0, 0.2f * (1 - along)};
  };
  for (const float side : {-1.0f, 1.0f}) {
    builder.set_material(grey(0.02f), matt);
    builder.tube(along_gunwale(0, side, 0.005f, -0.2f), 0.028f);
    builder.set_material(kTeak, gloss);
    builder.tube(along_gunwale(0, side, 0.01f, 0), 0.035f);
    builder.set_material(kWhitePaint, matt);
    builder.surface(
        8, 1, [&](float u, float v) { return mix(gunwale(u * kForedeck, side), inner(u * kForedeck, side, 0), v); });
    builder.surface(8, 1, [&](float u, float v) { return inner(u * kForedeck, side, v); });
  }
  for (const float end : {0.0f, kForedeck}) {
    builder.surface(1, 1, [&](float u, float v) { return mix(inner(end, -1, v), inner(end, 1, v), u); });
    builder.surface(1, 1, [&](float u, float v) {
      return mix(mix(gunwale(end, -1), gunwale(end, 1), u), mix(inner(end, -1, 0), inner(end, 1, 0), u), v);
    });
  }
  builder.set_material({0.42f, 0.45f, 0.45f}, matt);
  builder.surface(12, 4, [](float u, float v) {
    const float along = mix(kForedeck, 1.0f, u);
    return mix(gunwale(along, -1), gunwale(along, 1), v) + Vec3f{0, 0.3f * v * (1 - v) * (1 - u), 0};
  });
  for (int plank = 0; plank < 14; ++plank) {
    builder.set_material(Vec3f{0.3f, 0.22f, 0.14f} * (0.7f + 0.45f * fraction(0.382f * to_float(plank))), matt);
    builder.surface(4, 1, [&](float u, float v) {
      return mix(inner(u * kForedeck, -1, 1), inner(u * kForedeck, 1, 1), (to_float(plank) + v) / 14);
    });
  }
}

void add_wheelhouse(ModelBuilder& builder, const Material& gloss, const Material& matt) {
  builder.set_material(kWhitePaint, gloss);
  builder.box({0, 1.4f, -0.35f}, {0.8f, 0.75f, 0.8f}, 0.07f);
  builder.box({0, 0.45f, 0.05f}, {0.78f, 0.3f, 0.395f}, 0);
  builder.box({0, 1.15f, -1.65f}, {0.62f, 0.26f, 0.7f}, 0.12f);
  builder.box({0, 2.17f, -0.25f}, {0.88f, 0.045f, 1.08f}, 0.04f);
  builder.lathe({0, 2.2f, -0.75f}, {{0.1f, 0}, {0.1f, 0.1f}, {0.24f, 0.12f}, {0.25f, 0.22f}, {0.18f, 0.28f}, {0, 0.3f}},
                16);
  builder.set_material({0.4f, 0.43f, 0.44f}, matt);
  builder.box({0, 2.21f, -0.25f}, {0.66f, 0.012f, 0.92f}, 0);
  builder.box({0, 1.42f, -1.75f}, {0.27f, 0.025f, 0.27f}, 0.02f);
  builder.set_material(kWhitePaint, gloss);
  builder.box({-0.45f, 0.38f, 2.75f}, {0.36f, 0.22f, 0.24f}, 0.04f);
  builder.tube({{0, 2.2f, 0.1f}, {0, 3.3f, 0.25f}}, 0.025f);
  builder.tube({{-0.4f, 2.9f, 0.2f}, {0.4f, 2.9f, 0.2f}}, 0.015f);
  builder.tube({{0.7f, 2.2f, 0.5f}, {0.72f, 3.9f, 0.85f}}, 0.013f);
  const auto window = [&](const Vec3f& centre, const Vec3f& half) {
    builder.set_material(grey(0.25f), {0.4f, 1});
    builder.box(centre, half + grey(0.025f) - Vec3f{half.x < 0.02f ? 0.03f : 0, 0, half.z < 0.02f ? 0.03f : 0}, 0);
    builder.set_material({0.06f, 0.085f, 0.1f}, {0.05f, 0.6f});
    builder.box(centre, half, 0);
  };
  for (const float side : {-1.0f, 1.0f}) {
    for (const float z : {-0.7f, 0.0f}) window({0.8f * side, 1.76f, z}, {0.015f, 0.21f, 0.29f});
    window({0.36f * side, 1.76f, -1.15f}, {0.3f, 0.21f, 0.015f});
    window({0.62f * side, 1.24f, -1.65f}, {0.015f, 0.045f, 0.25f});
  }
  window({-0.4f, 1.76f, 0.45f}, {0.24f, 0.2f, 0.015f});
  builder.set_material(grey(0.015f), matt);
  builder.box({0.33f, 1.1f, 0.45f}, {0.28f, 0.88f, 0.01f}, 0);
}

void add_gear(ModelBuilder& builder, const Material& gloss, const Material& matt) {
  builder.set_material(grey(0.7f), {0.25f, 1});
  for (const float side : {-1.0f, 1.0f}) {
    std::vector<Vec3f> rail = along_gunwale(0.62f, side, 0.08f, 0.48f);
    rail.insert(rail.begin(), gunwale(0.58f, side, 0.08f));
    builder.tube(rail, 0.019f);
    for (const float along : {0.72f, 0.84f, 0.95f})
      builder.tube({gunwale(along, side, 0.08f), gunwale(along, side, 0.08f, 0.48f)}, 0.012f);
    builder.tube({{0.72f * side, 2.2f, -0.9f},
                  {0.72f * side, 2.3f, -0.8f},
                  {0.72f * side, 2.3f, 0.3f},
                  {0.72f * side, 2.2f, 0.4f}},
                 0.012f);
  }
  builder.set_material({0.8f, 0.13f, 0.02f}, matt);
  builder.surface(16, 8, [](float u, float v) {
    const float radius = 0.24f + 0.055f * sincos_turns(v).cos;
    return Vec3f{-0.4f + radius * sincos_turns(u).cos, 1.1f + radius * sincos_turns(u).sin,
                 0.5f + 0.05f * sincos_turns(v).sin};
  });
  for (const float z : {1.3f, 1.65f})
    builder.lathe({-0.8f, 0.16f, z},
                  {{0, 0}, {0.13f, 0.08f}, {0.17f, 0.2f}, {0.13f, 0.33f}, {0.03f, 0.42f}, {0, 0.48f}}, 12);
  for (const float side : {-1.0f, 1.0f}) {
    for (const float along : {0.14f, 0.42f})  // fenders
      builder.lathe(
          gunwale(along, side, -0.09f, -0.55f),
          {{0, 0}, {0.07f, 0.03f}, {0.09f, 0.1f}, {0.09f, 0.36f}, {0.05f, 0.44f}, {0.012f, 0.47f}, {0.012f, 0.58f}}, 8);
  }
  builder.set_material({0.03f, 0.15f, 0.32f}, matt);
  builder.box({0.55f, 0.3f, 1.9f}, {0.22f, 0.14f, 0.36f}, 0.02f);
  builder.set_material({0.05f, 0.14f, 0.1f}, matt);
  builder.box({0.53f, 0.56f, 1.86f}, {0.21f, 0.12f, 0.34f}, 0.02f);
  builder.set_material(grey(0.025f), gloss);
  builder.box({0, 0.92f, 3.72f}, {0.2f, 0.26f, 0.33f}, 0.14f);
  builder.set_material(grey(0.25f), gloss);
  builder.box({0, 0.15f, 3.68f}, {0.11f, 0.6f, 0.2f}, 0.05f);
}

}  // namespace

Model make_boat() {
  constexpr float kWear = 0.22f;            // taste
  constexpr float kGlossRoughness = 0.25f;  // taste
  constexpr float kMattRoughness = 0.65f;   // taste
  const Material gloss{kGlossRoughness, 0, weathered_paint(grey(1.0f), kWear)};
  const Material matt{kMattRoughness, 0, gloss.colour_map};
  ModelBuilder builder;
  add_hull(builder, gloss, matt);
  add_wheelhouse(builder, gloss, matt);
  add_gear(builder, gloss, matt);
  return std::move(builder).finish();
}

}  // namespace spindrift
