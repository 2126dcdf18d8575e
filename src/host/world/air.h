// A scene's atmosphere, precomputed for one visibility.
#pragma once

#include <vector>

#include "host/scene/scene.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"

namespace spindrift {

inline constexpr float kFogHeight = 100;  // m; taste

struct Air {
  Vec3f haze_extinction;                   // per metre, at sea level
  float fog_extinction;                    // per metre, at sea level
  std::vector<Quad<float>> multi_scatter;  // see kernels/sky/atmosphere.h; only for the physical sky
};

// Per metre, for a rate in mm/h.
double rain_extinction(double rate);

Air make_air(const SceneDescription::Sky& sky);

// The mean extinction per metre along a straight path from `height` down to the sea.
Vec3f extinction_below(const Air& air, double height);

}  // namespace spindrift
