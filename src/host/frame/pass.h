// One drawing of a frame, or of a part of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "host/frame/rectangles.h"
#include "host/scene/scene.h"
#include "host/scene/track.h"
#include "kernels/device/device.h"
#include "kernels/film/lens.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

// What is wanted of each frame.
struct RenderOptions {
  ViewMode mode = ViewMode::kBeauty;
  bool is_linear = false;
  int passes = 0;  // see PixelLayout; only if linear
  bool may_be_cut = true;
  bool wants_labels = false;
  bool wants_kinematics = false;
  bool may_be_compressed = false;  // by the device, if it is of eight bits and drawn whole
  bool wants_display = false;      // eight bits too, if it is linear

  bool operator==(const RenderOptions&) const = default;
};

// Asked between a pass's stages, on the thread that renders. Once it is true, the pass throws Cancelled.
using CancelToken = std::function<bool()>;

// A pinhole view that gives one cell of a lens's picture.
struct Face {
  PixelRect cell;  // of the canvas
  FaceMap map;
  Extent size;   // of its own picture
  double scale;  // its focal length, in its own pixels
  Vec2d centre;  // its principal point, likewise
};

struct Pass {
  Instant instant;
  PixelRect rect;  // in the canvas: all of it, a band or a region. A part has the pixels that the whole would have.
  Vec2d jitter;    // from each pixel's centre to its sample, in pixels
  ViewMode mode;
  int samples;
  PixelLayout layout;
  Extent region_size;  // the most that is drawn at once; even, unless it is the whole picture
  bool wants_labels = false;
  bool is_compressed = false;                         // whether the result is a PNG file's IDAT chunk, and not pixels
  Memory target = Memory::kHost;                      // with kDevice, the pixels stay where they were drawn
  std::shared_ptr<const CameraSettings> camera = {};  // in place of the scene's
  CancelToken is_cancelled = {};
  // The part of the aperture that this sample stands for, in radii of the whole.
  Vec2d lens_point = {};
  double lens_radius = 1;
  bool wants_kinematics = false;
  // Of a second image, in eight bits, which follows a linear one in the result.
  std::optional<PixelLayout> display_layout = {};
  std::optional<Face> face = {};  // if this is only that view of a region; `rect` is then in its picture

  [[nodiscard]] const CameraSettings& camera_in(const SceneDescription& scene) const {
    return camera ? *camera : scene.camera;
  }

  // Whether it needs to know what each pixel shows, and not only its light.
  [[nodiscard]] bool has_data() const {
    return mode != ViewMode::kBeauty || (layout.passes & kDataPasses) != 0 || wants_labels;
  }

  // Of the picture that `rect` lies in.
  [[nodiscard]] Extent whole_size(const SceneDescription& scene) const {
    return face ? face->size : scene.output.canvas();
  }

  [[nodiscard]] std::size_t bytes_in(const PixelLayout& image) const { return area_of(rect) * image.pixel_bytes(); }
  [[nodiscard]] std::size_t bytes() const {
    return bytes_in(layout) + (display_layout ? bytes_in(*display_layout) : 0);
  }

  // Its image in eight bits, given where its result begins. It must have one.
  [[nodiscard]] OutputImage display_image(std::uint8_t* result) const {
    return {display_layout ? result + bytes_in(layout) : result, rect.width, display_layout.value_or(layout)};
  }

  [[nodiscard]] std::vector<Pass> regions() const;
  // `rect`, with the margin that smoothing its edges, defocusing, occlusion and the shadows of froth read.
  [[nodiscard]] PixelRect rect_to_draw(const SceneDescription& scene) const;
};

Pass whole_frame(const SceneDescription& scene, int frame, ViewMode mode = ViewMode::kBeauty);

// The whole frame, unless it is so large that it is better drawn in bands, top to bottom, and each band in regions.
// Throws InputError if the scene can't give the AOVs.
std::vector<Pass> bands_of(const SceneDescription& scene, int frame, const RenderOptions& options);

// Of all that decides a frame's pixels, but its number.
std::uint64_t picture_hash(const SceneDescription& scene, const RenderOptions& options);

}  // namespace spindrift
