#include "host/render/renderer.h"

namespace spindrift {
namespace {

// Samples are stratified over the shutter, and spread over the pixel by the R2 sequence (Roberts 2018).
Pass sample_of(const Scene& scene, const Pass& pass, int sample) {
  if (pass.samples == 1) return pass;
  const double place = sample - 0.5 * (pass.samples - 1);
  Pass one = pass;
  one.instant = scene.instant(pass.instant.frame + scene.render.shutter * place / pass.samples);
  one.jitter = {std::remainder(place * 0.7548776662, 1.0), std::remainder(place * 0.5698402910, 1.0)};
  return one;
}

}  // namespace

Renderer::Renderer(const World& world, std::shared_ptr<Device> device)
    : world_(world), device_(std::move(device)), stages_{{*device_, world.sea}, {*device_, world.sea},
                                                         {*device_, world},     {*device_, world.sea},
                                                         Rasteriser(*device_),  {*device_, world},
                                                         {*device_, world},     {*device_, world.scene},
                                                         {*device_, world},     PngStage(*device_)} {}

void Renderer::move_waves(double time) {
  WaveStage& waves = stages_.waves;
  waves.evolve(time);
  inspect_(Checkpoint::kSpectra);
  waves.transform();
  inspect_(Checkpoint::kFields);
  waves.build_maps();
  waves.stir(time);
  inspect_(Checkpoint::kTexels);

  device_->begin_stage(Stage::kFoam);
  stages_.foam.go_to(time);
  inspect_(Checkpoint::kFoam);
}

Renderer::Shot Renderer::rasterise(const Pass& piece, int sample) {
  auto& [waves, foam, sky, surface, rasteriser, objects, shading, film, data, png] = stages_;
  Pass pass = sample_of(world_.scene, piece, sample);
  pass.rect = film.rect_to_draw(piece);
  const Camera camera = world_.camera(pass);
  const bool is_new_instant = std::exchange(held_frame_, pass.instant.frame) != pass.instant.frame;

  // First, so that a GPU has work while the host picks patches.
  device_->begin_stage(Stage::kWaves);
  if (is_new_instant) move_waves(pass.instant.time);
  const WaveField field = waves.field_around(camera.anchor, pass.instant.time);

  device_->begin_stage(Stage::kSky);
  const Lighting lighting = sky.update(pass.instant, camera);
  inspect_(Checkpoint::kSkyMap);
  if (is_new_instant && pass.mode == ViewMode::kBeauty) sky.paint_dome(lighting);
  inspect_(Checkpoint::kDome);

  device_->begin_stage(Stage::kVertices);
  surface.prepare(camera);
  surface.place_vertices(camera, field, lighting.sky.sun_direction);
  inspect_(Checkpoint::kVertices);

  device_->begin_stage(Stage::kRaster);
  rasteriser.draw(surface.mesh(), camera.view.projection);
  // With one sample, a filter just one pixel wide would leave ripples on the edge of aliasing, which crawl.
  const float filter_pixels = 0.95f + 0.3f / sqrt(to_float(pass.samples));
  visible_sea_ = {rasteriser.visibility().data(),   surface.vertices(), field,
                  foam.field_around(camera.anchor), camera.view,        filter_pixels};
  surface.classify(visible_sea_, camera, rasteriser.visibility().data());
  inspect_(Checkpoint::kVisibility);
  return {pass.instant, camera, lighting, objects.place(pass.instant, camera)};
}

void Renderer::draw(const Pass& piece, const std::function<void(const Shot&, int sample)>& use) {
  const long triangles_before = report_.triangles;
  for (int sample = 0; sample < piece.samples;) {
    const Shot shot = rasterise(piece, sample);
    device_->begin_stage(Stage::kShade);
    use(shot, sample++);
    const StageTimes times = device_->wait();
    for (std::size_t stage = 0; stage < times.size(); ++stage) report_.times[stage] += times[stage];
    report_.triangles += stages_.surface.triangle_count() + world_.meshes.drawn_triangles;
    // The film holds the spoilt sample too, so all begin again.
    const bool has_all_objects = stages_.objects.drew_everything();
    if (!stages_.rasteriser.drew_everything() || !has_all_objects)
      std::tie(sample, report_.triangles) = std::pair(0, triangles_before);
  }
}

void Renderer::expose(const Pass& piece, const std::function<void(const Shot&)>& finish) {
  draw(piece, [&](const Shot& shot, int sample) {
    const Film film = stages_.film.load(piece, sample);
    const bool has_objects = !stages_.objects.is_empty();
    const Film behind = has_objects ? stages_.film.sheet_under(film) : film;
    stages_.shading.shade(visible_sea_, shot.fleet, shot.lighting, shot.camera, shot.instant.time, behind);
    if (!film.has_alpha) stages_.sky.paint_backdrop(shot.lighting, visible_sea_.visibility, shot.camera.view, behind);
    if (has_objects) {
      stages_.shading.shade_objects(visible_sea_, stages_.objects.draw_for_light(shot.camera.view, piece.samples),
                                    shot.lighting, shot.camera, sample, behind, film);
    }
    inspect_(Checkpoint::kColour);
    if (sample + 1 < piece.samples) return;
    device_->begin_stage(Stage::kFilm);
    finish(shot);
  });
}

// Light from any pixel reaches every other, so a picture in pieces is drawn twice.
void Renderer::find_glow(const Pass& pass) {
  Pass whole = pass;
  whole.rect = {0, 0, world_.scene.output.width, world_.scene.output.height};
  glow_frame_.reset();
  for (const Pass& piece : whole.pieces()) expose(piece, [&](const Shot&) { stages_.film.gather_glow(piece); });
  stages_.film.spread_glow();
  glow_frame_ = pass.instant.frame;
}

void Renderer::print_piece(const Pass& piece, const Print& print, bool makes_glow,
                           const std::function<void()>& finish) {
  const auto take_boxes = [&] {
    if (piece.wants_boxes)
      report_.boxes.add(stages_.rasteriser.visibility().read(), visible_sea_.view.projection.rect, piece.rect);
  };
  if (piece.mode != ViewMode::kBeauty) {
    draw(piece, [&](const Shot&, int) {
      mark_objects();
      stages_.shading.paint_diagnostic(piece.mode, visible_sea_, stages_.surface.patches(),
                                       stages_.rasteriser.bin_starts(), print);
      finish();
    });
    take_boxes();
    return;
  }
  const auto record = [&](const Shot& shot) {
    mark_objects();
    if (piece.layout.passes != 0) stages_.data.record(piece, visible_sea_, shot.camera, shot.fleet, print);
  };
  // Data can't be averaged, so it is taken at each pixel's centre, at the frame's own time.
  const bool has_data = piece.layout.passes != 0 || piece.wants_boxes;
  if (has_data && piece.samples > 1) {
    Pass centre = piece;
    centre.samples = 1;
    draw(centre, [&](const Shot& shot, int) { record(shot); });
    take_boxes();
  }
  expose(piece, [&](const Shot& shot) {
    if (has_data && piece.samples == 1) record(shot);
    if (makes_glow) {
      glow_frame_.reset();
      stages_.film.gather_glow(piece);
      stages_.film.spread_glow();
    }
    stages_.film.develop(piece, stages_.shading.metered_exposure(shot.lighting, shot.camera.view), print);
    finish();
  });
  if (piece.samples == 1) take_boxes();
}

PassReport Renderer::render(const Pass& pass, std::uint8_t* result, const Inspector& inspect) {
  inspect_ = inspect;
  held_frame_.reset();
  report_ = {};
  const Scene& scene = world_.scene;
  const std::vector<Pass> pieces = pass.pieces();
  const bool glows = scene.render.bloom > 0 && pass.mode == ViewMode::kBeauty;
  const bool is_whole = pieces[0].rect.width == scene.output.width && pieces[0].rect.height == scene.output.height;
  if (glows && !is_whole && glow_frame_ != pass.instant.frame) find_glow(pass);

  const Print print = stages_.film.blank_print(pass);
  for (const Pass& piece : pieces) {
    print_piece(piece, print.from(piece.rect.x - pass.rect.x, piece.rect.y - pass.rect.y), glows && is_whole, [&] {
      if (&piece != &pieces.back()) return;
      if (pass.is_compressed) {
        device_->begin_stage(Stage::kEncode);
        stages_.png.compress({print.corner, pass.rect.width, pass.rect.height, pass.layout.pixel_bytes()}, result);
      } else {
        device_->begin_stage(Stage::kDownload);
        device_->download(result, print.corner, pass.bytes());
      }
    });
  }
  report_.result_bytes = pass.is_compressed ? stages_.png.finish(result) : pass.bytes();
  return report_;
}

}  // namespace spindrift
