#include "host/sea/sea_timeline.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <vector>

#include "host/scene/track.h"
#include "host/scene/weather_tracks.h"

namespace spindrift {

double SeaTimeline::Parameter::steps_between(double start, double end) const {
  const double first = track.at_time(start);
  const double last = track.at_time(end);
  return std::abs(floor > 0 ? std::log((last + floor) / (first + floor)) : last - first) / step;
}

SeaTimeline::SeaTimeline(const SeaTracks& tracks) {
  // Fitted: so that the blend of two neighbours loses under about 3% of their height.
  constexpr double kSpeedStep = 0.1, kBearingStep = 12, kStepPerSpread = 0.6, kHeightStep = 0.5, kPeriodStep = 0.07;
  double bearing_step = kBearingStep;
  for (const WaveTracks& waves : tracks.waves) {
    if (waves.follows_wind) bearing_step = std::min(bearing_step, kStepPerSpread * waves.spread);
  }
  parameters_ = {{tracks.wind.speed(), kSpeedStep, 0.5}, {tracks.wind.from(), bearing_step, 0}};
  for (const WaveTracks& waves : tracks.waves) {
    if (waves.height) parameters_.push_back({*waves.height, kHeightStep, 0.05});
    if (waves.period) parameters_.push_back({*waves.period, kPeriodStep, 0.01});
  }
  std::erase_if(parameters_, [](const Parameter& parameter) { return parameter.track.is_constant(); });
  std::vector<Track> keyed(parameters_.size());
  std::ranges::transform(parameters_, keyed.begin(), &Parameter::track);
  times_ = keyframe_times(keyed);
  if (times_.empty()) times_ = {0};
  first_nodes_ = {0};
  for (std::size_t i = 0; i + 1 < times_.size(); ++i) {
    double steps = 0;
    for (const Parameter& parameter : parameters_)
      steps = std::max(steps, parameter.steps_between(times_[i], times_[i + 1]));
    first_nodes_.push_back(first_nodes_.back() + static_cast<long>(std::ceil(steps)));
  }
}

double SeaTimeline::steps_since(std::size_t keyframe, double time) const {
  double sum = 0;
  for (const Parameter& parameter : parameters_) sum = std::hypot(sum, parameter.steps_between(times_[keyframe], time));
  return sum;
}

double SeaTimeline::position_at(double time) const {
  if (time <= times_.front()) return 0;
  if (time >= times_.back()) return static_cast<double>(last_node());
  const std::size_t i = std::ranges::upper_bound(times_, time) - times_.begin() - 1;
  const auto first = static_cast<double>(first_nodes_[i]);
  if (first_nodes_[i + 1] == first_nodes_[i]) return first;
  return std::lerp(first, static_cast<double>(first_nodes_[i + 1]),
                   std::min(steps_since(i, time) / steps_since(i, times_[i + 1]), 1.0));
}

double SeaTimeline::time_of(long node) const {
  const std::size_t i = std::ranges::upper_bound(first_nodes_, node) - first_nodes_.begin() - 1;
  if (first_nodes_[i] == node) return times_[i];
  double early = times_[i];
  double late = times_[i + 1];
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = 0.5 * (early + late);
    (position_at(middle) < static_cast<double>(node) ? early : late) = middle;
  }
  return late;
}

}  // namespace spindrift
