#include "host/scene/weather_tracks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {

std::vector<double> keyframe_times(std::span<const Track> tracks) {
  std::vector<double> times;
  for (const Track& track : tracks) {
    if (!track.is_constant()) std::ranges::transform(track.keys(), std::back_inserter(times), &Track::Key::at);
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

WindTrack::WindTrack(Track speed, Track from) : speed_(std::move(speed)), from_(std::move(from)) {
  std::vector<Run> runs;
  for (const double time : keyframe_times(std::array{speed_, from_}))
    runs.push_back({time, runs.empty() ? Vec2d{} : runs.back().metres + integral(runs.back().time, time)});
  runs_ = std::make_shared<const std::vector<Run>>(std::move(runs));
}

Vec2d WindTrack::at(double time) const {
  const double angle = radians(from_.at_time(time) - axis());
  return Vec2d{std::cos(angle), std::sin(angle)} * speed_.at_time(time);
}

// By Simpson's rule, with no keyframe between the two times.
Vec2d WindTrack::integral(double start, double end) const {
  constexpr int kSteps = 32;
  Vec2d sum = at(start) + at(end);
  for (int i = 1; i < kSteps; ++i) sum = sum + at(std::lerp(start, end, 1.0 * i / kSteps)) * (i % 2 == 1 ? 4.0 : 2.0);
  return sum * ((end - start) / (3 * kSteps));
}

Vec2d WindTrack::run_until(double time) const {
  const auto next = std::ranges::upper_bound(*runs_, time, {}, &Run::time);
  const Run& last = next == runs_->begin() ? *next : *std::prev(next);
  return last.metres + integral(last.time, time);
}

Vec2d WindTrack::mean(double start, double end) const {
  constexpr double kInstant = 1e-4;  // s
  if (is_steady() || std::abs(end - start) < kInstant) return at(end);
  return (run_until(end) - run_until(start)) * (1 / (end - start));
}

Vec2d WindTrack::mean_velocity(double start, double end) const {
  const Vec2d parts = mean(start, end);
  return toward_bearing(axis()) * -parts.x - toward_bearing(axis() + 90) * parts.y;
}

}  // namespace spindrift
