// Whole pictures, one at a time, of a scene that may change between them. The public API and the preview stand on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/frame/camera.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/backend.h"
#include "host/render/pass_renderer.h"
#include "host/render/stage_prober.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/device/device.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct RenderedFrame {
  Image picture;
  Viewpoint viewpoint;
};

// For one thread at a time, within Backend::run. It can go on after any exception.
class FrameRenderer {
 public:
  // Takes a band's pixels from the device's memory. It need not wait for the work that it queues.
  using BandSink = std::function<void(Device& device, const Pass& band, std::uint8_t* pixels)>;

  explicit FrameRenderer(Backend backend) : backend_(std::move(backend)) {}

  // Prepares only what differs from the scene before. If it throws, that scene stays. A scene that is for one instant
  // may bury its camera in any other.
  void load(SceneDescription scene, bool is_for_one_instant = false);

  // These are of the scene that was last loaded. The report is the last band's, with the labels of all.
  PassReport render(const Instant& instant, const RenderOptions& options, const CancelToken& is_cancelled,
                    const BandSink& sink);
  RenderedFrame render(int frame, ViewMode mode, const CancelToken& is_cancelled);
  std::vector<WaterSample> probe(double time, std::span<const Vec2d> points, bool wants_velocity);

  [[nodiscard]] const World& world() const { return *world_; }

 private:
  struct OnDevice {
    PassRenderer renderer;
    StageProber prober{renderer};

    OnDevice(const World& world, std::unique_ptr<Device> device) : renderer(world, std::move(device)) {}
  };

  template <class Work>
  auto on_device(const Work& work);

  Backend backend_;
  RenderOptions options_;          // of the last frame
  std::size_t checked_bytes_ = 0;  // the most that a frame has needed, and was found to fit
  std::unique_ptr<const World> world_;
  std::unique_ptr<OnDevice> on_device_;
};

}  // namespace spindrift
