// What a picture shows: the lit scene, or some of the renderer's own data.
#pragma once

#include <array>

namespace spindrift {

enum class ViewMode : int { kBeauty, kNormal, kDepth, kHeight, kFoam, kJacobian, kWireframe, kLod, kTiles, kId };
inline constexpr std::array kViewModeNames{"beauty",   "normal",    "depth", "height", "foam",
                                           "jacobian", "wireframe", "lod",   "tiles",  "id"};

}  // namespace spindrift
