// What a public Scene holds.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "host/io/input_cache.h"
#include "host/scene/scene.h"
#include "host/scene/settings.h"
#include "spindrift/spindrift.h"

namespace spindrift {

// Shared by the scenes that `with` makes of one, so that a renderer sees the very same meshes and images in them.
struct SharedInputs {
  std::mutex mutex;
  InputCache files;
};

struct Scene::Data {
  Settings settings;
  std::shared_ptr<SharedInputs> inputs;
  SceneDescription description;

  static std::shared_ptr<const Data> build(Settings settings, const Overrides& overrides, std::string name,
                                           const std::shared_ptr<SharedInputs>& inputs);
};

}  // namespace spindrift
