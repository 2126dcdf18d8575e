#include "host/stages/lens_stage.h"

#include <cstddef>
#include <cstdint>
#include <limits>

#include "host/base/errors.h"
#include "host/frame/frame_state.h"
#include "host/frame/lens_faces.h"
#include "host/frame/rectangles.h"
#include "host/frame/stage.h"
#include "host/stages/skyline_finder.h"
#include "kernels/film/film.h"
#include "kernels/film/layers.h"
#include "kernels/film/output_image.h"
#include "kernels/film/resolve.h"
#include "kernels/film/warp.h"
#include "kernels/raster/projection.h"

namespace spindrift {
namespace {

// Colour, alpha and every layer.
PixelLayout face_layout(const FilmLayers& layers) {
  return {PixelFormat::kLinear, (layers.light_planes > 0 ? kLightPasses : 0) | bit_of(Aov::kMatte), layers.matte_count};
}

std::size_t floats_in_face(const FilmLayers& layers, const PixelRect& drawn) {
  const std::size_t count = area_of(drawn) * face_layout(layers).pixel_bytes() / sizeof(float);
  if (count > std::numeric_limits<int>::max())
    throw InputError("so many AOVs through this lens are past the limit of 2^31 values; {}", kLowerPictureSize);
  return count;
}

}  // namespace

MemoryNeed LensStage::memory_needed(const MemoryQuery& job) {
  if (is_empty(job.warped)) return {};
  const FilmLayers layers = FilmLayers::of(job.pass.layout, job.warped);
  const std::size_t film = area_of(job.warped) * (film_planes(job.scene.has_alpha()) + layers.plane_count());
  return {(floats_in_face(layers, job.drawn) + film) * sizeof(float) + SkylineFinder::bytes_needed(job.drawn),
          kLowerPictureSize};
}

OutputImage LensStage::antialiased_face(const FrameState& frame) {
  const PixelRect& rect = frame.film.rect;
  face_.resize(floats_in_face(frame.layers, rect));
  ResolveFilm kernel{};
  kernel.film = frame.film;
  kernel.layers = frame.layers;
  kernel.rect = rect;
  kernel.antialiases_edges = frame.region.samples == 1;
  kernel.skyline = skyline_.find(frame);
  kernel.exposure = frame.lighting.metered_exposure * frame.linear_gain();
  kernel.image = {reinterpret_cast<std::uint8_t*>(face_.data()), rect.width, face_layout(frame.layers)};
  device_.run(kernel);
  return kernel.image;
}

void LensStage::run(FrameState& frame) {
  if (!frame.camera.face || !frame.goals.radiance || !frame.is_last_sample()) return;
  const OutputImage face = antialiased_face(frame);
  Film& film = frame.film;
  film.rect = rect_to_warp(frame.world.scene, frame.region);
  frame.layers = FilmLayers::of(frame.pass.layout, film.rect);
  const std::size_t own_floats = area_of(film.rect) * film_planes(film.has_alpha);
  film_.resize(own_floats + area_of(film.rect) * frame.layers.plane_count());
  film.planes = film_.data();
  if (frame.layers.plane_count() > 0) frame.layers.planes = film_.data() + own_floats;
  device_.run(WarpFace{frame.camera.face->map, frame.camera.view.projection, face, frame.camera.face->cell, film,
                       frame.layers});
}

}  // namespace spindrift
