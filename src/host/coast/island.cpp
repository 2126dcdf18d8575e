#include "host/coast/island.h"

#include <tbb/parallel_for.h>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "host/io/image.h"
#include "host/scene/scene.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/lattice_noise.h"

namespace spindrift {
namespace {

constexpr float kForeReefWidth = 150;  // m from the reef's crest to the map's edge; taste

// Tree crowns as part of the height field, so that they have a silhouette and cast shadows.
float canopy_height(const Vec2f& position, float ground) {
  // Taste: all in metres.
  constexpr float kTreeLine = 2.0f;  // of ground height
  constexpr float kFullCanopyLine = 2.5f;
  constexpr int kCrownSize = 6;
  constexpr float kCrownHeight = 2.4f;
  constexpr int kGroveSize = 17;
  constexpr float kBranchSize = 2.5f;
  constexpr float kDetailHeight = 1.2f;
  const auto crowns = [&](float size, int seed) {
    const Vec2f scaled = position * (1 / (64 * size));
    return 1 - square(worley_noise(Vec3f{scaled.x, scaled.y, 0}, 64, 0, seed));
  };
  return smoothstep(kTreeLine, kFullCanopyLine, ground) *
         max(kCrownHeight * crowns(kCrownSize, 30) + kDetailHeight * crowns(kGroveSize, 31) +
                 kDetailHeight * crowns(kBranchSize, 32) - kDetailHeight,
             0.0f);
}

// Taste: the dimensions named here, and the amplitude and feature size of the noise that roughens each.
float island_height(const Island& island, bool has_trees, const Vec2f& position) {
  const auto radius = static_cast<float>(island.radius);
  const auto lagoon = static_cast<float>(island.lagoon);
  const auto noise = [&](float size, int octaves, int seed) {
    return fractal_noise(position * (1 / (64 * size)), 64, octaves, 0.5f, seed);
  };
  const float from_centre = sqrt(dot(position, position));
  const float offshore = sqrt(square(0.8f * position.x + 0.2f * position.y) + square(1.2f * position.y)) +
                         radius * 0.24f * noise(1.3f * radius, 3, 21) - radius;
  if (offshore < 0) {
    constexpr int kBermHeight = 3;        // m
    constexpr float kBermRise = 0.05f;    // 1/m
    constexpr float kHillsStart = 0.12f;  // radii inland
    const float inland = min(-offshore / radius, 1.0f);
    const float hills = max(static_cast<float>(island.height) - kBermHeight, 0.0f) *
                        smoothstep(kHillsStart, 1.0f, inland) * (0.85f + 0.3f * noise(0.5f * radius, 5, 22));
    const float ground =
        min(static_cast<float>(island.height), float{kBermHeight}) * (1 - exp(kBermRise * offshore)) + hills;
    return ground + (has_trees ? canopy_height(position, ground + 0.35f * noise(12, 2, 33)) : 0);
  }

  constexpr float kReefRadius = 1.15f;  // island radii, to which the lagoon is added
  constexpr float kReefCrest = -0.95f;  // m
  constexpr float kForeReefSlope = 0.045f;
  constexpr float kForeReefCurvature = 0.0011f;  // 1/m
  const float past_reef =
      from_centre + (radius + lagoon) * 0.1f * noise(0.8f * (radius + lagoon), 4, 23) - (kReefRadius * radius + lagoon);
  const float crest = kReefCrest + 0.3f * noise(18, 2, 27);
  if (past_reef > 0)
    return crest -
           (kForeReefSlope * past_reef + kForeReefCurvature * square(past_reef)) * (1 + 0.25f * noise(13, 2, 29));

  constexpr float kLagoonDepth = 4.4f;         // m
  constexpr float kMinLagoonDepth = 1.3f;      // m
  constexpr float kShelfRate = 0.014f;         // 1/m
  constexpr float kShelfSteepening = 1.4e-4f;  // 1/m^2
  constexpr float kCoralHeadTop = -1.9f;       // m
  constexpr float kBackReefStart = -70.0f;     // m past the crest
  constexpr float kBackReefEnd = -16.0f;
  const float sand = -max(kLagoonDepth + 3.6f * noise(95, 3, 24), kMinLagoonDepth) *
                     (1 - exp(-kShelfRate * offshore - kShelfSteepening * square(offshore)));
  const float coral_heads =
      smoothstep(0.45f, 1.5f, noise(15, 2, 25) + 0.5f * noise(70, 1, 26)) * smoothstep(20.0f, 60.0f, offshore);
  return mix(mix(sand, max(sand, kCoralHeadTop), coral_heads), crest,
             smoothstep(kBackReefStart, kBackReefEnd, past_reef + 14 * noise(35, 2, 28)));
}

}  // namespace

HeightMap island_height_map(const Island& island, bool has_trees) {
  constexpr float kDeepest = -150.0f;  // m; taste
  // Taste: room for the noise in the reef's outline.
  constexpr double kRadiusMargin = 1.3;
  constexpr double kLagoonMargin = 1.05;
  const double size = 2 * (kRadiusMargin * island.radius + kLagoonMargin * island.lagoon + kForeReefWidth);
  GreyImage metres{kIslandMapSide, kIslandMapSide, std::vector<float>(std::size_t{kIslandMapSide} * kIslandMapSide)};
  tbb::parallel_for(0, kIslandMapSide * kIslandMapSide, [&](int i) {
    const Vec2d uv =
        convert<double>(Vec2{i % kIslandMapSide, i / kIslandMapSide}) * (1.0 / (kIslandMapSide - 1)) - Vec2d{0.5, 0.5};
    metres.levels[i] = max(island_height(island, has_trees, convert<float>(uv * size)), kDeepest);
  });
  return {std::make_shared<const GreyImage>(std::move(metres)), island.centre, {size, size}};
}

}  // namespace spindrift
