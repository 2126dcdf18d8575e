#include "host/render/film_stage.h"

namespace spindrift {
namespace {

std::vector<Layer> allocate_glow(const Scene::Output& output, Buffer<float>& memory) {
  // The widest blur is a fixed share of the picture, so that the glow looks alike at any size.
  constexpr int kNarrowest = 24;
  const auto floats = [](const Layer& layer) { return std::size_t{3} * layer.width * layer.height; };
  std::vector<Layer> layers;
  std::size_t total = 0;
  Layer layer{nullptr, output.width, output.height};
  do {
    layer = layers.emplace_back(Layer{nullptr, (layer.width + 1) / 2, (layer.height + 1) / 2});
    total += floats(layer);
  } while (max(layer.width, layer.height) > kNarrowest);
  memory.resize(total);
  float* next = memory.data();
  for (Layer& each : layers) each.planes = std::exchange(next, next + floats(each));
  return layers;
}

}  // namespace

PixelRect FilmStage::rect_to_draw(const Pass& pass) const {
  if (pass.mode != ViewMode::kBeauty) return pass.rect;
  const Scene::Output& output = scene_.output;
  const int left = max(pass.rect.x - kEdgeReach, 0);
  const int top = max(pass.rect.y - 1, 0);
  return {left, top, min(pass.rect.x + pass.rect.width + kEdgeReach, output.width) - left,
          min(pass.rect.y + pass.rect.height + 1, output.height) - top};
}

Film FilmStage::load(const Pass& pass, int sample) {
  const PixelRect rect = rect_to_draw(pass);
  const bool has_alpha = scene_.render.is_transparent;
  planes_.resize(static_cast<std::size_t>(film_planes(has_alpha)) * rect.width * rect.height);
  return {planes_.data(), rect, 1 / to_float(pass.samples), sample == 0, has_alpha};
}

Film FilmStage::sheet_under(const Film& film) {
  if (film.weight == 1) return film;
  sheet_.resize(planes_.size());
  return {sheet_.data(), film.rect, 1, true, film.has_alpha};
}

void FilmStage::gather_glow(const Pass& piece) {
  const Vec2<int> half{(scene_.output.width + 1) / 2, (scene_.output.height + 1) / 2};
  if (glow_layers_.empty() || glow_layers_[0].width != half.x || glow_layers_[0].height != half.y)
    glow_layers_ = allocate_glow(scene_.output, glow_);
  const Film film = load(piece, 0);
  const PixelRect& rect = piece.rect;
  device_.run(HalveLayer{{film.planes, film.rect.width, film.rect.height},
                         {film.rect.x, film.rect.y},
                         glow_layers_.front(),
                         {rect.x / 2, rect.y / 2, (rect.width + 1) / 2, (rect.height + 1) / 2}});
}

void FilmStage::spread_glow() {
  const std::vector<Layer>& layers = glow_layers_;
  const int last = static_cast<int>(layers.size()) - 1;
  for (int i = 1; i <= last; ++i)
    device_.run(HalveLayer{layers[i - 1], {0, 0}, layers[i], {0, 0, layers[i].width, layers[i].height}});
  // Each width gets an equal share of the light, which gives the inverse-square skirt of a real lens.
  for (int i = last - 1; i >= 0; --i)
    device_.run(SpreadLayer{layers[i], layers[i + 1], to_float(last - i) / to_float(last - i + 1)});
}

Print FilmStage::blank_print(const Pass& pass) {
  print_.resize((pass.bytes() + 3) / 4 * 4);  // the PNG kernels read whole words
  return {print_.data(), pass.rect.width, pass.layout};
}

void FilmStage::develop(const Pass& piece, float metered_exposure, const Print& print) {
  const float gain = exp2(static_cast<float>(scene_.render.exposure.at(piece.instant)));
  device_.run(Develop{load(piece, 0), piece.rect, piece.samples == 1,
                      glow_layers_.empty() ? Layer{} : glow_layers_.front(), static_cast<float>(scene_.render.bloom),
                      metered_exposure * gain, gain, scene_.render.tone_curve, print});
}

}  // namespace spindrift
