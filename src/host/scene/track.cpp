#include "host/scene/track.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "host/scene/fingerprint.h"

namespace spindrift {

Track::Track(Clock clock, std::vector<Key> keys) : clock_(clock) {
  const Fingerprint fingerprint = Fingerprint().add(static_cast<double>(clock)).add(keys);
  shared_ = std::make_shared<const Keyframes>(Keyframes{std::move(keys), fingerprint});
}

double Track::slope_at(std::size_t key) const {
  const auto span = [&](std::size_t first) { return keys()[first + 1].at - keys()[first].at; };
  const auto secant = [&](std::size_t first) { return (keys()[first + 1].value - keys()[first].value) / span(first); };
  if (key == 0) return secant(0);
  const double before = secant(key - 1);
  if (key + 1 == keys().size()) return before;
  const double after = secant(key);
  if (before * after <= 0) return 0;
  const double weight_before = span(key - 1) + 2 * span(key);
  const double weight_after = 2 * span(key - 1) + span(key);
  return (weight_before + weight_after) / (weight_before / before + weight_after / after);
}

double Track::min_value() const { return std::ranges::min(keys(), {}, &Key::value).value; }
double Track::max_value() const { return std::ranges::max(keys(), {}, &Key::value).value; }

double Track::extrapolated(const Instant& instant) const {
  if (is_constant()) return at(instant);
  const double now = clock_ == Clock::kTime ? instant.time : instant.frame;
  return at(instant) + slope_at(0) * std::min(now - keys().front().at, 0.0) +
         slope_at(keys().size() - 1) * std::max(now - keys().back().at, 0.0);
}

double Track::at(const Instant& instant) const {
  const double now = clock_ == Clock::kTime ? instant.time : instant.frame;
  if (now <= keys().front().at) return keys().front().value;
  if (now >= keys().back().at) return keys().back().value;

  const std::size_t next = std::ranges::upper_bound(keys(), now, {}, &Key::at) - keys().begin();
  const Key& from = keys()[next - 1];
  const double span = keys()[next].at - from.at;
  const double rise = keys()[next].value - from.value;
  const double t = (now - from.at) / span;
  // A cubic Hermite segment, written as the chord plus a correction.
  const double start_bend = slope_at(next - 1) * span - rise;
  const double end_bend = rise - slope_at(next) * span;
  return from.value + t * rise + t * (1 - t) * ((1 - t) * start_bend + t * end_bend);
}

}  // namespace spindrift
