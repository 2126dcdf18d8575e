// A coaster of 72 m, with a raised forecastle, two hatches, and a glazed wheelhouse aft that a camera can stand in.
#include <array>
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

// Heights are in metres above the waterline, and `along` runs from 0 at the stern to 1 at the stem.
constexpr float kShipKeel = -3.6f, kMainDeck = 2.8f, kForecastleDeck = 5.4f, kBulwark = 1.1f, kBridgeDeck = 10.6f;
constexpr float kForecastle = 0.8f;  // where it begins
constexpr Vec3f kShipWhite{0.72f, 0.72f, 0.69f}, kDeckGreen{0.05f, 0.13f, 0.085f}, kBuff{0.62f, 0.45f, 0.16f};
constexpr std::array kSides{-1.0f, 1.0f};

struct ShipPaints {
  Material hull, matt, gloss;
};

float deck_height(float along) {
  return along < kForecastle ? kMainDeck : kForecastleDeck + 18 * square(along - kForecastle);
}

float rail_height(float along) {
  return mix(kMainDeck, deck_height(max(along, kForecastle)), smoothstep(kForecastle - 0.06f, kForecastle, along)) +
         kBulwark;
}

// The bilge is round, the bow flares and is raked, and the stern is a transom over a counter.
Vec3f shell_point(float along, float y, float side) {
  const float up = (y - kShipKeel) / (kForecastleDeck + kBulwark - kShipKeel);
  const float fore = saturate((along - 0.6f) / 0.4f);
  const float aft = saturate(1 - along / 0.25f);
  const float bilge = power(saturate(up / (0.12f + 0.45f * square(aft) + 0.2f * fore)), 0.3f + 0.5f * square(aft));
  return {side * 6 * bilge * (1 - 0.22f * square(aft)) * (1 - power(fore, 1.7f + 1.8f * square(up))), y,
          35 - 67.5f * along - 4.2f * square(square(fore)) * square(up)};
}

// Denser toward the stem.
float station(float share) { return share * (1.5f - 0.5f * share); }

void add_shell(ModelBuilder& builder, const ShipPaints& paints) {
  const auto strake = [&](const Vec3f& colour, int rows, const std::function<Vec2f(float)>& heights) {
    builder.set_material(colour, paints.hull);
    const auto at = [&](float along, float v, float side) {
      return shell_point(along, mix(heights(along).x, heights(along).y, v), side);
    };
    for (const float side : kSides)
      builder.surface(56, rows, [&](float u, float v) { return at(station(u), v, side); });
    builder.surface(1, rows, [&](float u, float v) { return at(0, v, 2 * u - 1); });
  };
  strake({0.17f, 0.025f, 0.018f}, 8, [](float) { return Vec2f{kShipKeel, 0.5f}; });
  strake({0.012f, 0.035f, 0.11f}, 4, [](float along) { return Vec2f{0.5f, rail_height(along) - kBulwark}; });
  strake(kShipWhite, 1, [](float along) { return Vec2f{rail_height(along) - kBulwark, rail_height(along)}; });
  for (const float side : kSides) {
    std::vector<Vec3f> capping;
    for (int i = 0; i <= 56; ++i)
      capping.push_back(shell_point(station(to_float(i) / 56), rail_height(station(to_float(i) / 56)), side));
    builder.tube(capping, 0.07f);
    for (int stay = 1; stay < 48; ++stay) {
      const float along = to_float(stay) / 48.5f;
      const Vec3f foot = shell_point(along, deck_height(along), side);
      const Vec3f head = shell_point(along, rail_height(along), side);
      builder.surface(1, 1, [&](float u, float v) {
        return mix(foot, head, v) - Vec3f{side * u * mix(0.4f, 0.08f, v), 0, 0};
      });
    }
  }
  builder.set_material(kDeckGreen, paints.gloss);
  const auto deck_point = [](float along, float y, float across) { return shell_point(along, y, 2 * across - 1); };
  builder.surface(32, 1, [&](float u, float v) { return deck_point(kForecastle * u, kMainDeck, v); });
  builder.surface(20, 1, [&](float u, float v) {
    const float along = mix(kForecastle, 1.0f, u);
    return deck_point(along, deck_height(along), v);
  });
  builder.set_material(kShipWhite, paints.matt);
  builder.surface(1, 2,
                  [&](float u, float v) { return deck_point(kForecastle, mix(kMainDeck, kForecastleDeck, v), u); });
}

void add_railing(ModelBuilder& builder, const Vec3f& from, const Vec3f& to) {
  for (const float y : {0.35f, 0.7f, 1.05f}) builder.tube({from + Vec3f{0, y, 0}, to + Vec3f{0, y, 0}}, 0.022f);
  const int bays = round_to_int(sqrt(dot(to - from, to - from)) / 1.3f);
  for (int i = 0; i <= bays; ++i) {
    const Vec3f foot = mix(from, to, to_float(i) / to_float(bays));
    builder.tube({foot, foot + Vec3f{0, 1.05f, 0}}, 0.026f);
  }
}

void add_hatches(ModelBuilder& builder, const ShipPaints& paints) {
  for (const float z : {-8.8f, 8.4f}) {
    builder.set_material(grey(0.3f), paints.matt);
    builder.box({0, kMainDeck + 0.6f, z}, {4, 0.6f, 7.6f}, 0);
    for (int panel = -2; panel <= 2; ++panel) {
      const float middle = z + 3.08f * to_float(panel);
      builder.set_material(Vec3f{0.17f, 0.05f, 0.035f} * (0.85f + 0.3f * fraction(0.382f * middle)), paints.gloss);
      builder.box({0, kMainDeck + 1.4f, middle}, {4.2f, 0.2f, 1.5f}, 0.05f);
      for (const float x : {-2.7f, -0.9f, 0.9f, 2.7f})
        builder.box({x, kMainDeck + 1.62f, middle}, {0.05f, 0.04f, 1.4f}, 0);
      builder.set_material(kBuff, paints.matt);
      for (const float side : kSides)
        builder.box({3.7f * side, kMainDeck + 1.66f, middle}, {0.12f, 0.07f, 0.2f}, 0.03f);
    }
  }
  for (const float side : kSides) {
    builder.set_material(grey(0.35f), paints.matt);
    builder.tube({{4.4f * side, kMainDeck + 0.4f, 18}, {4.4f * side, kMainDeck + 0.4f, -17}}, 0.09f);
    builder.set_material(kShipWhite, paints.matt);
    for (const float z : {-17.6f, -0.2f, 17.2f})  // ventilators
      builder.lathe({3 * side, kMainDeck, z}, {{0.25f, 0}, {0.25f, 1.7f}, {0.5f, 1.7f}, {0.46f, 2}, {0, 2.1f}}, 14);
  }
}

void add_forecastle_gear(ModelBuilder& builder, const ShipPaints& paints) {
  builder.set_material(kBuff, paints.matt);
  builder.lathe({0, kForecastleDeck, -21},
                {{0.3f, 0}, {0.2f, 5}, {0.6f, 5}, {0.6f, 5.08f}, {0.13f, 5.08f}, {0.07f, 8.4f}, {0, 8.5f}}, 14);
  builder.tube({{-1.5f, kForecastleDeck + 6.6f, -21}, {1.5f, kForecastleDeck + 6.6f, -21}}, 0.045f);
  builder.set_material(kShipWhite, paints.matt);
  add_railing(builder, {-5.2f, kForecastleDeck, -19.3f}, {5.2f, kForecastleDeck, -19.3f});
  builder.set_material(grey(0.02f), paints.matt);
  builder.tube({{0, kForecastleDeck + 7.5f, -21}, shell_point(1, rail_height(1), 0)}, 0.015f);
  for (const float side : kSides) {
    builder.set_material(grey(0.02f), paints.matt);
    builder.box({3.2f * side, kMainDeck + 1.1f, -19.1f}, {0.4f, 0.95f, 0.03f}, 0);
    for (const float z : {-22.5f, -23.4f, -28.5f, -29.3f})  // bollards
      builder.lathe({(z < -25 ? 2.7f : 4.1f) * side, kForecastleDeck, z},
                    {{0.16f, 0}, {0.16f, 0.85f}, {0.22f, 0.88f}, {0, 0.95f}}, 10);
    builder.tube({{1.4f * side, kForecastleDeck + 1, -26}, {1.2f * side, kForecastleDeck + 0.5f, -31}}, 0.07f);
    builder.set_material({0.1f, 0.16f, 0.14f}, paints.gloss);  // the windlass
    builder.box({0.6f * side, kForecastleDeck + 0.65f, -25.5f}, {0.4f, 0.65f, 0.7f}, 0.15f);
    builder.tube({{side, kForecastleDeck + 0.85f, -25.5f}, {2.4f * side, kForecastleDeck + 0.85f, -25.5f}}, 0.4f);
  }
}

// Walls with a band of windows between pillars, round a rectangle in x and z.
void add_ship_wheelhouse(ModelBuilder& builder, const ShipPaints& paints) {
  constexpr float kSill = kBridgeDeck + 1.05f, kLintel = kBridgeDeck + 2.25f, kRoof = kBridgeDeck + 2.6f;
  constexpr std::array<Vec2f, 4> kCorners{{{-4.2f, 21}, {4.2f, 21}, {4.2f, 26}, {-4.2f, 26}}};
  Material glass{0.03f};
  glass.opacity = 0.1f;
  for (int wall = 0; wall < 4; ++wall) {
    const auto at = [&](float share, float y) {
      const Vec2f place = mix(kCorners[wall], kCorners[(wall + 1) % 4], share);
      return Vec3f{place.x, y, place.y};
    };
    const auto band = [&](float bottom, float top) {
      builder.surface(1, 1, [&](float u, float v) { return at(u, mix(bottom, top, v)); });
    };
    builder.set_material({0.01f, 0.02f, 0.02f}, glass);
    band(kSill, kLintel);
    builder.set_material(kShipWhite, paints.matt);
    band(kBridgeDeck, kSill);
    band(kLintel, kRoof);
    const int panes = wall % 2 == 0 ? 5 : 3;
    for (int i = 0; i < panes; ++i)
      builder.box(at(to_float(i) / to_float(panes), 0.5f * (kSill + kLintel)), {0.06f, 0.62f, 0.06f}, 0.02f);
  }
  builder.box({0, kRoof, 23.4f}, {4.5f, 0.07f, 3}, 0.04f);
  builder.lathe({0, kRoof, 24.5f}, {{0.2f, 0}, {0.13f, 2.2f}, {0.5f, 2.2f}, {0.5f, 2.3f}, {0.08f, 2.3f}, {0.04f, 5}},
                10);
  builder.box({0, kRoof + 2.55f, 24.1f}, {1.1f, 0.07f, 0.09f}, 0.03f);
  builder.set_material({0.09f, 0.11f, 0.11f}, paints.matt);
  builder.box({0, kBridgeDeck + 0.5f, 21.5f}, {3.4f, 0.5f, 0.42f}, 0.05f);
}

void add_deckhouse(ModelBuilder& builder, const ShipPaints& paints) {
  builder.set_material(kShipWhite, paints.matt);
  builder.box({0, 0.5f * (kMainDeck + kBridgeDeck) - 0.1f, 25.8f}, {4.2f, 0.5f * (kBridgeDeck - kMainDeck), 5}, 0.15f);
  for (const float y : {kMainDeck + 2.6f, kBridgeDeck}) {
    const float back = y < kBridgeDeck ? 33 : 27;
    builder.set_material(kDeckGreen, paints.matt);
    builder.box({0, y - 0.05f, 0.5f * (19.8f + back)}, {5.6f, 0.05f, 0.5f * (back - 19.8f)}, 0);
    builder.set_material(kShipWhite, paints.matt);
    add_railing(builder, {-5.5f, y, 19.9f}, {5.5f, y, 19.9f});
    for (const float side : kSides) add_railing(builder, {5.5f * side, y, 19.9f}, {5.5f * side, y, back});
  }
  builder.set_material({0.02f, 0.03f, 0.04f}, {0.04f, 0.4f});
  for (const float y : {kMainDeck + 1.6f, kMainDeck + 4.2f, kMainDeck + 6.5f}) {
    for (int i = -2; i <= 2; ++i) {
      builder.box({1.5f * to_float(i), y, 20.8f}, {0.25f, 0.32f, 0.02f}, 0);
      for (const float side : kSides)
        builder.box({4.2f * side, y, 25.8f + 1.8f * to_float(i)}, {0.02f, 0.32f, 0.25f}, 0);
    }
  }
  builder.set_material(kBuff, paints.hull);
  builder.box({0, kBridgeDeck + 1.4f, 28.8f}, {1.2f, 1.9f, 1.5f}, 0.5f);
  builder.set_material(grey(0.02f), paints.matt);
  builder.lathe({0, kBridgeDeck + 3.2f, 29}, {{0.4f, 0}, {0.4f, 1}, {0, 1}}, 12);
  builder.box({0, -1.8f, 34.2f}, {0.12f, 1.6f, 1}, 0.1f);  // the rudder
  builder.set_material({0.8f, 0.13f, 0.02f}, paints.gloss);
  for (const float side : kSides) builder.box({4.9f * side, kMainDeck + 3.5f, 30}, {0.65f, 0.75f, 2.2f}, 0.6f);
}

}  // namespace

Model make_ship() {
  constexpr float kWear = 0.3f, kTextureScale = 0.11f;  // taste
  const auto worn = weathered_paint(grey(1.0f), kWear);
  const ShipPaints paints{{0.35f, 0, worn}, {0.6f, 0, worn}, {0.22f, 0, worn}};
  ModelBuilder builder(kTextureScale);
  add_shell(builder, paints);
  add_hatches(builder, paints);
  add_forecastle_gear(builder, paints);
  add_deckhouse(builder, paints);
  add_ship_wheelhouse(builder, paints);
  return std::move(builder).finish();
}

}  // namespace spindrift
