// The order of a pass's stages, written once for every back end.
#pragma once

#include <functional>
#include <memory>

#include "host/render/data_stage.h"
#include "host/render/film_stage.h"
#include "host/render/foam_stage.h"
#include "host/render/object_boxes.h"
#include "host/render/object_stage.h"
#include "host/render/png_stage.h"
#include "host/render/shade_stage.h"
#include "host/render/surface_stage.h"
#include "host/render/wave_stage.h"

namespace spindrift {

struct PassReport {
  StageTimes times;
  long triangles;     // over all samples
  ObjectBoxes boxes;  // if the pass wants them
  std::size_t result_bytes;
};

struct Stages {
  WaveStage waves;
  FoamStage foam;
  SkyStage sky;
  SurfaceStage surface;
  Rasteriser rasteriser;
  ObjectStage objects;
  ShadeStage shading;
  FilmStage film;
  DataStage data;
  PngStage png;
};

// The points in a pass at which a result is complete, in order.
enum class Checkpoint { kSpectra, kFields, kTexels, kFoam, kSkyMap, kDome, kVertices, kVisibility, kColour };

// Draws one pass at a time. Nothing that it keeps between passes can change a picture.
class Renderer {
 public:
  // May read a result, and replace it for the stages after.
  using Inspector = std::function<void(Checkpoint)>;

  Renderer(const World& world, std::shared_ptr<Device> device);

  // `result` has room for `pass.most_result_bytes()`. Memory::kHost memory is the quickest.
  PassReport render(
      const Pass& pass, std::uint8_t* result, const Inspector& inspect = [](Checkpoint) {});

  Device& device() { return *device_; }
  Stages& stages() { return stages_; }
  // Of the last pass.
  [[nodiscard]] const VisibleSea& visible_sea() const { return visible_sea_; }

 private:
  struct Shot {
    Instant instant;
    Camera camera;
    Lighting lighting;
    Fleet fleet;
  };

  void move_waves(double time);
  Shot rasterise(const Pass& piece, int sample);
  // `use` queues what follows each sample's rasterising.
  void draw(const Pass& piece, const std::function<void(const Shot&, int sample)>& use);
  // `finish` queues what follows the last sample's shading.
  void expose(const Pass& piece, const std::function<void(const Shot&)>& finish);
  void mark_objects() { stages_.objects.mark(visible_sea_, stages_.rasteriser.visibility()); }
  void find_glow(const Pass& pass);
  void print_piece(const Pass& piece, const Print& print, bool makes_glow, const std::function<void()>& finish);

  const World& world_;
  std::shared_ptr<Device> device_;
  Stages stages_;
  std::optional<double> glow_frame_;
  // Of the pass being drawn.
  Inspector inspect_;
  std::optional<double> held_frame_;  // of the waves, the foam and the dome
  PassReport report_{};
  VisibleSea visible_sea_{};
};

}  // namespace spindrift
