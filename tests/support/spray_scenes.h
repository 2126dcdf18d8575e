// Small scenes with each kind of white water close to the camera.
#pragma once

#include <array>

#include "host/scene/scene.h"
#include "support/scenes.h"

namespace spindrift {

enum class SprayKind { kStorm, kSurf, kHull };
inline constexpr std::array kSprayKinds{SprayKind::kStorm, SprayKind::kSurf, SprayKind::kHull};

inline SceneDescription spray_scene(SprayKind kind, const Keys& keys = {}) {
  Keys all{"sky.clouds=0", "foam.lifetime=1", "render.triangle_size=16"};
  if (kind == SprayKind::kStorm) all.emplace_back("wind.speed=21");
  if (kind == SprayKind::kStorm) all.emplace_back("camera={position=[0,9,0],pitch=-6}");
  if (kind == SprayKind::kSurf) all.emplace_back("time.start=17.8");
  all.insert(all.end(), keys.begin(), keys.end());
  return small_scene(kind == SprayKind::kStorm ? "storm" : kind == SprayKind::kSurf ? "surf" : "speedboat", all);
}

}  // namespace spindrift
