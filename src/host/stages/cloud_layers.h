// Where a scene's clouds are at an instant.
#pragma once

#include <string_view>

#include "host/frame/frame_state.h"
#include "host/scene/scene.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sky/cloud_layer.h"
#include "kernels/sky/high_clouds.h"
#include "kernels/texture/byte_map.h"

namespace spindrift {

// In the unit square, from the sky's seed.
Vec2d random_place(const SceneDescription& scene, std::string_view purpose);

// `base` is in metres.
CloudLayer low_clouds(const FrameState& frame, TexelPair* map, const Pair<int>* noise_volume, float base);
HighClouds high_clouds(const FrameState& frame, TexelPair* map, float base, const Vec3f& irradiance);

}  // namespace spindrift
