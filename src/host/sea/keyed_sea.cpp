#include "host/sea/keyed_sea.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "host/scene/scene.h"
#include "host/sea/cascade.h"
#include "host/sea/nodes.h"
#include "host/sea/sea.h"
#include "host/sea/whitecaps.h"
#include "kernels/foam/breaking_maps.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/waves/evolve_spectrum.h"
#include "kernels/waves/surface_sample.h"

namespace spindrift {
namespace {

template <class Part, class Node>
NodeBlend<Part> nodes_around(double position, const Node& node) {
  const auto first = static_cast<long>(position);
  const double weight = position - std::floor(position);
  const std::shared_ptr<const Part> from = node(first);
  return {first, from, weight > 0 ? node(first + 1) : from, weight};
}

template <class T>
Covariance<T> mix_covariances(const Covariance<T>& from, const Covariance<T>& to, T weight) {
  return {mix(from.xx, to.xx, weight), mix(from.zz, to.zz, weight), mix(from.xz, to.xz, weight)};
}

void mix_statistics(const Cascade& from, const Cascade& to, double weight, Cascade& out) {
  // Amplitudes are blended, and these go as their squares.
  const auto squared = [&](double a, double b) { return square(mix(std::sqrt(a), std::sqrt(b), weight)); };
  for (int field = 0; field < kFieldCount; ++field) {
    out.variances[field] = squared(from.variances[field], to.variances[field]);
    out.rate_variances[field] = squared(from.rate_variances[field], to.rate_variances[field]);
  }
  for (const auto moment : {&Cascade::height_variance, &Cascade::mean_rise, &Cascade::crest_moment})
    out.*moment = squared(from.*moment, to.*moment);
  for (std::size_t level = 0; level < out.mip_slope_covariances.size(); ++level)
    out.mip_slope_covariances[level] =
        mix_covariances(from.mip_slope_covariances[level], to.mip_slope_covariances[level], weight);
}

void mix_statistics(const Sea& from, const Sea& to, double weight, Sea& out) {
  for (std::size_t c = 0; c < out.cascades.size(); ++c)
    mix_statistics(from.cascades[c], to.cascades[c], weight, out.cascades[c]);
  for (const auto value :
       {&Sea::height_deviation, &Sea::mean_square_slope, &Sea::glitter_variance, &Sea::narrowness, &Sea::capillary_gain,
        &Sea::highest, &Sea::max_horizontal_displacement, &Sea::max_slope, &Sea::max_stretch})
    out.*value = mix(from.*value, to.*value, weight);
  const auto share = static_cast<float>(weight);
  out.slopes = mix_covariances(from.slopes, to.slopes, share);
  for (std::size_t i = 0; i < out.roughness.size(); ++i) {
    for (const auto part : {&Quad<float>::x, &Quad<float>::y, &Quad<float>::z, &Quad<float>::w})
      out.roughness[i].*part = mix(from.roughness[i].*part, to.roughness[i].*part, share);
  }
}

// A layer that only one node has fades, and keeps that node's quantiles.
void mix_layers(const Whitecaps& from, const Whitecaps& to, float weight, Whitecaps& out) {
  for (std::size_t c = 0; c < from.layers.size(); ++c) {
    const FoamLayer& first = from.layers[c];
    const FoamLayer& second = to.layers[c];
    FoamLayer layer{first.cascade, mix(first.weight, second.weight, weight), {}, {}, {}};
    const float share = first.weight == 0 ? 1 : second.weight == 0 ? 0 : weight;
    for (std::size_t i = 0; i < layer.quantiles.size(); ++i)
      layer.quantiles[i] = mix(first.quantiles[i], second.quantiles[i], share);
    if (layer.weight > 0) out.layers.push_back(std::move(layer));
  }
  std::ranges::stable_sort(out.layers, std::greater<>(), &FoamLayer::weight);
  out.layers.resize(std::min<std::size_t>(out.layers.size(), kMaxFoamLayers));
  double variance = 0;
  for (const FoamLayer& layer : out.layers) variance += square<double>(layer.weight);
  for (FoamLayer& layer : out.layers)
    layer.weight *= static_cast<float>(std::sqrt((1 - square(out.gust_weight)) / variance));
}

Sea sea_of_extremes(const SceneDescription& scene) {
  Sea sea = make_steady_sea(scene);
  for (Cascade& cascade : sea.cascades) {
    cascade.amplitudes = decltype(cascade.amplitudes)();
    cascade.numbers = decltype(cascade.numbers)();
  }
  return sea;
}

SceneDescription with_extremes(SceneDescription scene) {
  scene.take_extremes();
  // Nodes copy the scene, and need none of what may be large.
  scene.output.frames = {1};
  scene.objects.clear();
  return scene;
}

}  // namespace

KeyedSea::KeyedSea(SceneDescription scene)
    : scene_(with_extremes(std::move(scene))),
      tracks_(scene_.sea_tracks.value()),
      timeline_(tracks_),
      outline_(sea_of_extremes(scene_)),
      plan_(plan_whitecaps(scene_)) {}

Sea KeyedSea::outline() const {
  Sea sea = outline_;
  sea.keyed = shared_from_this();
  return sea;
}

std::shared_ptr<const Sea> KeyedSea::sea_node(long node) const {
  return seas_.get(node, [&] { return make_steady_sea(scene_.at(timeline_.time_of(node)), &outline_); });
}

std::shared_ptr<const Whitecaps> KeyedSea::whitecaps_node(long node) const {
  return whitecaps_.get(node, [&] {
    Whitecaps whitecaps = plan_;
    add_foam_layers(scene_.at(timeline_.time_of(node)), *sea_node(node), true, whitecaps);
    return whitecaps;
  });
}

Sea KeyedSea::sea_at(double time) const {
  Sea sea = outline();
  sea.nodes = nodes_around<Sea>(timeline_.position_at(time), [&](long node) { return sea_node(node); });
  mix_statistics(*sea.nodes.from, *sea.nodes.to, sea.nodes.weight, sea);
  sea.wind = {std::max(tracks_.wind.speed().at_time(time), 0.0), tracks_.wind.from().at_time(time)};
  return sea;
}

Whitecaps KeyedSea::whitecaps_at(double time) const {
  Whitecaps whitecaps = plan_;
  whitecaps.keyed = shared_from_this();
  whitecaps.amount = std::max(tracks_.foam_amount.at_time(time), 0.0);
  if (plan_.size == 0) return whitecaps;
  const NodeBlend<Whitecaps>& nodes = whitecaps.nodes =
      nodes_around<Whitecaps>(timeline_.position_at(time), [&](long node) { return whitecaps_node(node); });
  const double wind = std::max(tracks_.wind.speed().at_time(time), 0.0);
  if (whitecap_cover(wind, whitecaps.amount) < kLeastWhitecapCover) return whitecaps;
  mix_layers(*nodes.from, *nodes.to, static_cast<float>(nodes.weight), whitecaps);
  whitecaps.crest_velocity = mix(nodes.from->crest_velocity, nodes.to->crest_velocity, nodes.weight);
  whitecaps.set_thresholds(wind);
  return whitecaps;
}

Sea make_sea(const SceneDescription& scene) {
  return scene.sea_tracks ? std::make_shared<KeyedSea>(scene)->outline() : make_steady_sea(scene);
}

Whitecaps make_whitecaps(const SceneDescription& scene, const Sea& sea) {
  Whitecaps whitecaps = plan_whitecaps(scene);
  whitecaps.keyed = sea.keyed;
  if (whitecaps.size == 0 || sea.keyed) return whitecaps;
  add_foam_layers(scene, sea, false, whitecaps);
  whitecaps.set_thresholds(scene.wind.speed);
  return whitecaps;
}

std::shared_ptr<const Sea> sea_at(const std::shared_ptr<const Sea>& sea, double time) {
  return sea->keyed ? std::make_shared<const Sea>(sea->keyed->sea_at(time)) : sea;
}

std::shared_ptr<const Whitecaps> whitecaps_at(const std::shared_ptr<const Whitecaps>& whitecaps, double time) {
  return whitecaps->keyed ? std::make_shared<const Whitecaps>(whitecaps->keyed->whitecaps_at(time)) : whitecaps;
}

}  // namespace spindrift
