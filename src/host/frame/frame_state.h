// What the stages of one sample are asked for, and what each leaves for those after it.
#pragma once

#include <cstdint>
#include <string_view>

#include "host/frame/camera.h"
#include "host/frame/checkpoint.h"
#include "host/frame/lighting.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/frame/rectangles.h"
#include "host/scene/track.h"
#include "host/simulation/surface_query.h"
#include "host/world/world.h"
#include "kernels/coast/ground_material.h"
#include "kernels/device/buffer.h"
#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"
#include "kernels/objects/instances.h"
#include "kernels/objects/object_layer.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "kernels/shading/lamps.h"
#include "kernels/spray/rain_veils.h"
#include "kernels/surface/patch.h"
#include "kernels/surface/sea_point.h"
#include "spindrift/errors.h"

namespace spindrift {

// Why a region is being drawn.
struct Goals {
  bool radiance = false;       // each sample is shaded, and added to the film
  bool data = false;           // data passes, labels or a diagnostic view are taken from it
  bool gathers_bloom = false;  // the film is added to the bloom's first level
  bool spreads_bloom = false;  // that level is then complete, and is blurred
  bool resolves = false;       // the film is tone mapped into the image
  bool completes = false;      // the image is then complete, and goes to the pass's target

  // For all but the last face of a lens.
  [[nodiscard]] Goals unfinished() const { return {radiance, data}; }
};

struct FrameState {
  const World& world;  // with the weather of this sample
  SurfaceQuery& surface_query;
  const Inspector& inspector;
  const Pass& pass;
  const Pass& region;  // the part of the pass that is being drawn
  Goals goals;
  int sample;
  Instant instant;       // of this sample
  bool is_new_instant;   // if not, waves, foam and clouds are still as this sample needs them
  Camera camera;         // with this sample's jitter, and a margin round the region or the face
  std::uint8_t* result;  // on the host
  PassReport& report;

  // In the order in which stages fill them. Pointers are to the device's memory.
  VisibleSea sea = {};  // waves, wakes, foam, vertices and then visibility
  Lamps lamps = {};
  float lamplight = 0;  // the luminance that they add to what the meter reads
  Lighting lighting = {};
  RainVeils rain_veils = {};
  GroundCover ground_cover = {};
  Mesh mesh = {};
  const Patch* patches = nullptr;
  int sea_triangles = 0;  // those of the ground follow
  Instances instances = {};
  ObjectLayer objects_for_light = {}, objects_for_data = {};
  Buffer<int>* visibility = nullptr;
  const int* bin_starts = nullptr;
  Film film = {};
  FilmLayers layers = {};
  OutputImage image = {};  // of the whole pass

  [[nodiscard]] bool is_last_sample() const { return sample + 1 == region.samples; }
  // The factor on radiance in linear output.
  [[nodiscard]] float linear_gain() const {
    return exp2(static_cast<float>(world.scene.render.exposure.at(region.instant)));
  }
  // The pixels of the region that this view gives.
  [[nodiscard]] PixelRect cell() const { return camera.face ? overlap(camera.face->cell, region.rect) : region.rect; }
  // `whole` is an image of the pass.
  [[nodiscard]] OutputImage part_of(const OutputImage& whole, const PixelRect& rect) const {
    return whole.from(rect.x - pass.rect.x, rect.y - pass.rect.y);
  }

  void throw_if_cancelled() const {
    if (pass.is_cancelled && pass.is_cancelled()) throw Cancelled();
  }

  // Offers buffers to `compare`, under a row of this name. Every frame of a scene must offer the same rows.
  template <class Judge, class... T>
  void checkpoint(std::string_view name, const Judge& judge, Buffer<T>&... buffers) const {
    throw_if_cancelled();
    if (inspector) inspector(Checkpoint::of(name, judge, buffers...));
  }
};

}  // namespace spindrift
