// Renders a list of frames, and hands each to a sink while the next ones render.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/image.h"
#include "host/render/backend.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/output_image.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// A finished frame or, of a very large one, some of its rows.
struct PictureBand {
  const World& world;
  int frame;
  PixelRect rect;
  PixelLayout layout;
  bool is_compressed;
  std::span<const std::uint8_t> bytes;  // pixels or, if compressed, a PNG file's IDAT chunk
  const PassReport& report;
  // Of a linear band that comes in eight bits too.
  PixelLayout display_layout = {};
  std::span<const std::uint8_t> display_bytes = {};

  [[nodiscard]] PictureBand in_eight_bits() const {
    return display_bytes.empty() ? *this
                                 : PictureBand{world, frame, rect, display_layout, false, display_bytes, report};
  }
  [[nodiscard]] bool is_first() const { return rect.y == 0; }
  [[nodiscard]] bool is_last() const { return rect.y + rect.height == world.scene.output.canvas().height; }
  // Its pixels, which are of eight bits. If they must be cropped, `storage` holds them.
  [[nodiscard]] std::span<const std::uint8_t> without_overscan(Image& storage) const;
};

struct Schedule {
  std::span<const int> frames;
  // Whether the sink gets one band at a time, in order; otherwise it is called on several threads at once.
  bool is_in_order = false;
  // For a job in which each frame has a scene of its own.
  std::function<SceneDescription(int frame)> scene_of = {};
};

class Pipeline {
 public:
  using Sink = std::function<void(const PictureBand& band)>;

  // `frame_count` is the most that one run will be given. If scenes vary, `world` is the one that needs most memory.
  Pipeline(std::shared_ptr<const World> world, const Backend& backend, const RenderOptions& options,
           std::size_t frame_count);

  // Call within Backend::run. An interrupt, or a failure anywhere, ends all drawing at its next stage and is thrown.
  void run(const Schedule& schedule, const Sink& sink);

  // Draws a frame on one renderer, with nothing else running, and drops it.
  PassReport draw_alone(int frame, const RenderOptions& options, int renderer = 0);
  [[nodiscard]] int renderer_count() const { return static_cast<int>(workers_.size()); }

 private:
  class Run;

  struct Worker {
    std::shared_ptr<const World> world;
    std::unique_ptr<PassRenderer> renderer;

    PassRenderer& renderer_of(const std::shared_ptr<const World>& wanted);
  };

  std::shared_ptr<const World> world_;
  RenderOptions options_;
  int threads_;
  // In this order, so that every worker has finished with the pictures before they go.
  std::unique_ptr<Device> picture_memory_;
  std::vector<std::unique_ptr<HostBuffer<std::uint8_t>>> pictures_;
  std::vector<Worker> workers_;
};

}  // namespace spindrift
