// Turns the poses that a caller has given an object into its tracks.
#pragma once

#include <string>

#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "spindrift/object_path.h"

namespace spindrift {

// The frame that a path leads up to.
struct PathEnd {
  double time;
  const Settings& settings;
  int layer;  // a part of the pose that this layer sets is its value at that time; -1 for none
};

// Throws InputError.
void follow_path(const std::string& name, const ObjectPath& path, const PathEnd& end, SceneDescription& scene);

}  // namespace spindrift
