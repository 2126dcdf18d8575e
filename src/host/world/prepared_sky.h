// A sky's keys, with the tables that follow from them and from no sun or time.
#pragma once

#include <memory>

#include "host/scene/scene.h"
#include "host/world/air.h"
#include "host/world/hdri_sky.h"

namespace spindrift {

struct PreparedSky {
  SceneDescription::Sky settings;
  std::shared_ptr<const Air> air;
  std::shared_ptr<const HdriSky> hdri;  // null unless the sky is an HDR picture

  bool operator==(const PreparedSky&) const = default;
};

}  // namespace spindrift
