// A scene with one wave system, as a forecast gives it.
#pragma once

#include <fmt/format.h>

#include <string>

#include "host/scene/scene.h"
#include "support/scenes.h"

namespace spindrift {

inline SceneDescription forecast(const std::string& system, Keys keys = {}) {
  keys.push_back(fmt::format("waves.local={{{}}}", system));
  return scene_with("open-sea", keys);
}

}  // namespace spindrift
