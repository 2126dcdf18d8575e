#include "host/coast/island.h"

#include <tbb/parallel_for.h>

#include "host/noise/lattice_noise.h"

namespace spindrift {
namespace {

constexpr float kForeReef = 150;  // m, from the reef's crest to the map's edge

// Crowns about 6 m across, as heights, so that they have a skyline and cast shadows.
float canopy(const Vec2f& place, float ground) {
  const auto crowns = [&](float size, int salt) {
    const Vec2f scaled = place * (1 / (64 * size));
    return 1 - square(cell_distance({scaled.x, scaled.y, 0}, 64, 0, salt));
  };
  return smoothstep(2.0f, 2.5f, ground) *
         max(2.4f * crowns(6, 30) + 1.2f * crowns(17, 31) + 1.2f * crowns(2.5f, 32) - 1.2f, 0.0f);
}

float island_height(const Island& island, bool has_trees, const Vec2f& place) {
  const auto radius = static_cast<float>(island.radius);
  const auto lagoon = static_cast<float>(island.lagoon);
  const auto noise = [&](float size, int octaves, int salt) {
    return fractal_noise(place * (1 / (64 * size)), 64, octaves, 0.5f, salt);
  };
  const float from_centre = sqrt(dot(place, place));
  const float offshore = sqrt(square(0.8f * place.x + 0.2f * place.y) + square(1.2f * place.y)) +
                         radius * 0.24f * noise(1.3f * radius, 3, 21) - radius;
  if (offshore < 0) {
    const float inland = min(-offshore / radius, 1.0f);
    const float hills = max(static_cast<float>(island.height) - 3, 0.0f) * smoothstep(0.12f, 1.0f, inland) *
                        (0.85f + 0.3f * noise(0.5f * radius, 5, 22));
    const float ground = min(static_cast<float>(island.height), 3.0f) * (1 - exp(0.05f * offshore)) + hills;
    return ground + (has_trees ? canopy(place, ground + 0.35f * noise(12, 2, 33)) : 0);
  }
  const float past_reef =
      from_centre + (radius + lagoon) * 0.1f * noise(0.8f * (radius + lagoon), 4, 23) - (1.15f * radius + lagoon);
  const float crest = -0.95f + 0.3f * noise(18, 2, 27);
  if (past_reef > 0) return crest - (0.045f * past_reef + 0.0011f * square(past_reef)) * (1 + 0.25f * noise(13, 2, 29));
  const float sand =
      -max(4.4f + 3.6f * noise(95, 3, 24), 1.3f) * (1 - exp(-0.014f * offshore - 1.4e-4f * square(offshore)));
  const float heads =
      smoothstep(0.45f, 1.5f, noise(15, 2, 25) + 0.5f * noise(70, 1, 26)) * smoothstep(20.0f, 60.0f, offshore);
  return mix(mix(sand, max(sand, -1.9f), heads), crest, smoothstep(-70.0f, -16.0f, past_reef + 14 * noise(35, 2, 28)));
}

}  // namespace

HeightMap map_island(const Island& island, bool has_trees) {
  constexpr int kSide = 1024;
  const double size = 2 * (1.3 * island.radius + 1.05 * island.lagoon + kForeReef);
  HeightMap map{{kSide, kSide, std::vector<float>(std::size_t{kSide} * kSide)}, island.centre, {size, size}};
  tbb::parallel_for(0, kSide * kSide, [&](int i) {
    const Vec2d share = convert<double>(Vec2{i % kSide, i / kSide}) * (1.0 / (kSide - 1)) - Vec2d{0.5, 0.5};
    map.metres.levels[i] = max(island_height(island, has_trees, convert<float>(share * size)), -150.0f);
  });
  return map;
}

}  // namespace spindrift
