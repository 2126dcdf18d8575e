#include "host/scene/track.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace spindrift {

Track::Track(Clock clock, std::vector<Key> keys) : clock_(clock), keys_(std::move(keys)) {}

double Track::slope_at(std::size_t key) const {
  const auto span = [&](std::size_t first) { return keys_[first + 1].at - keys_[first].at; };
  const auto secant = [&](std::size_t first) { return (keys_[first + 1].value - keys_[first].value) / span(first); };
  if (key == 0) return secant(0);
  const double before = secant(key - 1);
  if (key + 1 == keys_.size()) return before;
  const double after = secant(key);
  if (before * after <= 0) return 0;
  const double weight_before = span(key - 1) + 2 * span(key);
  const double weight_after = 2 * span(key - 1) + span(key);
  return (weight_before + weight_after) / (weight_before / before + weight_after / after);
}

double Track::max_value() const { return std::ranges::max(keys_, {}, &Key::value).value; }

double Track::extrapolated(const Instant& instant) const {
  if (is_constant()) return at(instant);
  const double now = clock_ == Clock::kTime ? instant.time : instant.frame;
  return at(instant) + slope_at(0) * std::min(now - keys_.front().at, 0.0) +
         slope_at(keys_.size() - 1) * std::max(now - keys_.back().at, 0.0);
}

double Track::at(const Instant& instant) const {
  const double now = clock_ == Clock::kTime ? instant.time : instant.frame;
  if (now <= keys_.front().at) return keys_.front().value;
  if (now >= keys_.back().at) return keys_.back().value;

  const std::size_t next = std::ranges::upper_bound(keys_, now, {}, &Key::at) - keys_.begin();
  const Key& from = keys_[next - 1];
  const double span = keys_[next].at - from.at;
  const double rise = keys_[next].value - from.value;
  const double t = (now - from.at) / span;
  // A cubic Hermite segment, written as the chord plus a correction.
  const double start_bend = slope_at(next - 1) * span - rise;
  const double end_bend = rise - slope_at(next) * span;
  return from.value + t * rise + t * (1 - t) * ((1 - t) * start_bend + t * end_bend);
}

}  // namespace spindrift
