// Weather that is keyed. Every track here goes by scene time.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/scene/track.h"
#include "kernels/math/vector.h"

namespace spindrift {

// Ascending, and each once. A constant has none.
std::vector<double> keyframe_times(std::span<const Track> tracks);

// The wind, and how far it carries things.
class WindTrack {
 public:
  WindTrack() : WindTrack(Track(), Track()) {}
  WindTrack(Track speed, Track from);

  [[nodiscard]] const Track& speed() const { return speed_; }
  [[nodiscard]] const Track& from() const { return from_; }
  [[nodiscard]] bool is_steady() const { return speed_.is_constant() && from_.is_constant(); }
  // The bearing of its first keyframe. Patterns keep to it, since one that turned would sweep across the far sea.
  [[nodiscard]] double axis() const { return from_.keys().front().value; }

  // The mean between two times, in m/s: its part that comes from `axis`, and its part from a right angle clockwise.
  [[nodiscard]] Vec2d mean(double start, double end) const;
  // The same as the air's velocity, in x and z.
  [[nodiscard]] Vec2d mean_velocity(double start, double end) const;

  bool operator==(const WindTrack& other) const { return speed_ == other.speed_ && from_ == other.from_; }

 private:
  struct Run {
    double time;
    Vec2d metres;  // since the first keyframe
  };

  [[nodiscard]] Vec2d at(double time) const;
  [[nodiscard]] Vec2d integral(double start, double end) const;
  [[nodiscard]] Vec2d run_until(double time) const;

  Track speed_, from_;
  std::shared_ptr<const std::vector<Run>> runs_;  // at each keyframe
};

// Of one spectrum.
struct WaveTracks {
  std::string name;
  std::optional<Track> height, period;
  bool follows_wind;  // in its direction
  double spread;      // degrees; a lower bound if the spreading is a wind sea's
  bool operator==(const WaveTracks&) const = default;
};

struct SeaTracks {
  WindTrack wind;
  std::vector<WaveTracks> waves;
  Track foam_amount;
  double foam_lifetime;  // only compared, so that a keyed sea is made again when it changes
  bool operator==(const SeaTracks&) const = default;
};

struct SkyTracks {
  Track clouds, visibility, rain;
};

}  // namespace spindrift
