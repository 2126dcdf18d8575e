// A centre-console speedboat of 10 m, with a deep-V hull. It is modelled as it planes, with its bow clear of the water.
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

constexpr Vec3f kGelcoat{0.7f, 0.7f, 0.69f};
constexpr float kCockpitEnd = 0.86f;

// `along` runs from 0 at the transom to 1 at the stem. `girth` is 0 at the keel, 1 at the chine and 2 at the gunwale.
Vec3f planing_hull(float along, float girth, float side) {
  const float trim = 0.45f * along;
  const Vec3f keel{0, -0.36f + 0.8f * power(along, 7), 4.6f - 8.9f * along};
  const Vec3f chine{1.25f * (1 - power(along, 2.8f)), 0.06f + 0.55f * power(along, 3), 4.6f - 9.2f * along};
  const Vec3f sheer{1.43f * (1 - power(along, 4.5f)), 0.72f + 0.75f * along - 0.25f * square(along),
                    4.45f - 10.0f * along};
  Vec3f point = girth < 1 ? mix(keel, chine, girth) : mix(chine, sheer, girth - 1);
  if (girth > 1) point.x -= 0.5f * along * (girth - 1) * (2 - girth) * (sheer.x - chine.x);  // the bow's flare
  return {side * point.x, point.y + trim, point.z};
}

Vec3f deck_edge(float along, float side, float inset, float rise) {
  const Vec3f edge = planing_hull(along, 2, side);
  return {side * max(abs(edge.x) - inset, 0.0f), edge.y + rise, edge.z};
}

void add_planing_hull(ModelBuilder& builder, const Material& gloss) {
  const auto band = [&](const Vec3f& colour, float from, float to, int rows) {
    builder.set_material(colour, gloss);
    for (const float side : {-1.0f, 1.0f})
      builder.surface(32, rows,
                      [&](float u, float v) { return planing_hull(u * (1.4f - 0.4f * u), mix(from, to, v), side); });
    builder.surface(1, 1, [&](float u, float v) { return planing_hull(0, mix(from, to, v), 2 * u - 1); });
  };
  band(kGelcoat, 0, 1, 2);
  band(kGelcoat, 1, 1.14f, 1);
  band({0.004f, 0.007f, 0.018f}, 1.14f, 1.88f, 5);
  band(kGelcoat, 1.88f, 2, 1);
  for (const float side : {-1.0f, 1.0f}) {
    const auto rail = [&](float girth, float radius) {
      std::vector<Vec3f> path(33);
      for (int i = 0; i <= 32; ++i) path[i] = planing_hull(to_float(i) / 32, girth, side);
      builder.tube(path, radius);
    };
    builder.set_material(kGelcoat, gloss);
    rail(1, 0.025f);
    builder.surface(32, 4, [&](float u, float v) {
      return deck_edge(u, side, v * mix(0.26f, 1.0f, smoothstep(kCockpitEnd - 0.02f, kCockpitEnd, u)),
                       0.13f * v * (2 - v));
    });
    builder.surface(24, 1, [&](float u, float v) {
      return deck_edge(u * kCockpitEnd, side, 0.26f + (0.1f + 0.45f * square(u)) * v, 0.13f - 0.65f * v);
    });
    builder.set_material(grey(0.6f), {0.25f, 1});
    rail(2, 0.022f);
  }
  builder.set_material(kGelcoat * 0.8f, {0.7f, 0});
  builder.surface(16, 1, [](float u, float v) {
    return deck_edge(u * kCockpitEnd, v < 0.5f ? -1.0f : 1.0f, 0.3f + 0.45f * square(u), -0.5f);
  });
  builder.set_material(kGelcoat, gloss);
  builder.box({0, 0.58f, 4.25f}, {1.25f, 0.29f, 0.2f}, 0.08f);
}

void add_console(ModelBuilder& builder, const Material& gloss) {
  builder.set_material(kGelcoat, gloss);
  builder.box({0, 1.3f, 0.3f}, {0.55f, 0.6f, 0.6f}, 0.2f);
  builder.box({0, 1.2f, -0.7f}, {0.48f, 0.36f, 0.7f}, 0.2f);
  builder.box({0, 1.0f, 2.0f}, {0.55f, 0.42f, 0.3f}, 0.1f);
  builder.box({0, 1.55f, 2.25f}, {0.55f, 0.24f, 0.06f}, 0.05f);
  const auto roof = [](float x, float z) { return Vec3f{x, 2.85f - 0.05f * z - 0.05f * square(x), z}; };
  for (const float face : {-0.05f, 0.05f}) {
    builder.surface(24, 4, [&](float u, float v) {
      const SinCos<float> angle = sincos_turns(u);
      const float squared = v * power(power(abs(angle.cos), 5) + power(abs(angle.sin), 5), -0.2f);
      return roof(1.05f * squared * angle.cos, 1.0f + 1.6f * squared * angle.sin) +
             Vec3f{0, face * sqrt(1 - square(square(v))), 0};
    });
  }
  for (const float side : {-1.0f, 1.0f}) {
    builder.tube({{0.56f * side, 1.1f, -0.35f}, {0.6f * side, 1.9f, -0.1f}, roof(0.75f * side, 0.35f)}, 0.03f);
    builder.tube({{0.57f * side, 0.7f, 0.9f}, {0.6f * side, 1.9f, 0.85f}, roof(0.75f * side, 1.2f)}, 0.03f);
    builder.tube({{0.6f * side, 1.9f, 0.85f}, {0.66f * side, 2.45f, 1.4f}, roof(0.75f * side, 2.1f)}, 0.024f);
  }
  builder.tube({roof(0.7f, 2.0f), {0.72f, 4.1f, 2.45f}}, 0.011f);
  builder.lathe(roof(0, 0.6f), {{0.28f, 0}, {0.3f, 0.16f}, {0.22f, 0.24f}, {0, 0.26f}}, 16);
  builder.set_material({0.02f, 0.03f, 0.04f}, {0.05f, 0.3f});
  builder.surface(8, 1, [](float u, float v) {
    return Vec3f{u - 0.5f, 1.87f + 0.4f * v, -0.22f + 0.3f * v + 0.44f * square(square(2 * u - 1))};
  });
}

}  // namespace

Model make_speedboat() {
  const Material gloss{0.12f, 0};
  ModelBuilder builder;
  add_planing_hull(builder, gloss);
  add_console(builder, gloss);
  builder.set_material(grey(0.008f), gloss);
  for (const float x : {-0.42f, 0.42f}) {
    builder.box({x, 1.0f, 5.0f}, {0.28f, 0.33f, 0.46f}, 0.24f);
    builder.box({x, 0.42f, 4.92f}, {0.14f, 0.4f, 0.26f}, 0.1f);
  }
  return std::move(builder).finish();
}

}  // namespace spindrift
