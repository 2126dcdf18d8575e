// Whole pictures, one at a time, of a scene that may change between them. The public API and the preview stand on it.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/backend.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/film/view_mode.h"

namespace spindrift {

struct RenderedFrame {
  Image picture;
  Viewpoint viewpoint;
};

// For one thread at a time, within Backend::run. It can go on after any exception.
class FrameRenderer {
 public:
  explicit FrameRenderer(Backend backend) : backend_(std::move(backend)) {}

  // Prepares only what differs from the scene before. If it throws, that scene stays.
  void load(SceneDescription scene);

  // Of the scene that was last loaded, in eight bits.
  RenderedFrame render(int frame, ViewMode mode, const CancelToken& is_cancelled);

  [[nodiscard]] const World& world() const { return *world_; }

 private:
  Backend backend_;
  std::size_t checked_bytes_ = 0;  // the most that a scene has needed, and was found to fit
  std::unique_ptr<const World> world_;
  std::unique_ptr<PassRenderer> renderer_;
};

}  // namespace spindrift
