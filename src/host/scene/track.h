// An animation curve: a number that may have keyframes.
#pragma once

#include <ImathQuat.h>

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/scene/fingerprint.h"
#include "kernels/math/vector.h"

namespace spindrift {

struct Instant {
  double frame = 1;
  double time = 0;  // s of scene time
  bool operator==(const Instant&) const = default;
};

// Monotone cubic interpolation (Fritsch and Butland 1984), constant outside its keyframes. Copies share their
// keyframes, so a long one costs nothing in each of many scenes.
class Track {
 public:
  enum class Clock { kTime, kFrame };
  struct Key {
    double at;
    double value;
    bool operator==(const Key&) const = default;
  };

  Track() : Track(0) {}
  explicit Track(double constant) : Track(Clock::kTime, {{0, constant}}) {}
  // `keys` is not empty, and strictly ascending.
  Track(Clock clock, std::vector<Key> keys);

  [[nodiscard]] double at(const Instant& instant) const;
  // For a track that goes by time.
  [[nodiscard]] double at_time(double time) const { return at({1, time}); }
  // As `at`, but extrapolated linearly outside its keyframes.
  [[nodiscard]] double extrapolated(const Instant& instant) const;
  [[nodiscard]] double min_value() const;
  [[nodiscard]] double max_value() const;
  [[nodiscard]] bool is_constant() const { return keys().size() == 1; }
  [[nodiscard]] Clock clock() const { return clock_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return shared_->keys; }
  [[nodiscard]] const Fingerprint& fingerprint() const { return shared_->fingerprint; }
  bool operator==(const Track& other) const {
    return clock_ == other.clock_ && (shared_ == other.shared_ || keys() == other.keys());
  }

 private:
  [[nodiscard]] double slope_at(std::size_t key) const;

  struct Keyframes {
    std::vector<Key> keys;
    Fingerprint fingerprint;
  };

  Clock clock_;
  std::shared_ptr<const Keyframes> shared_;
};

struct VectorTrack {
  std::array<Track, 3> axes;

  [[nodiscard]] Vec3d at(const Instant& instant) const {
    return {axes[0].at(instant), axes[1].at(instant), axes[2].at(instant)};
  }
  bool operator==(const VectorTrack&) const = default;
};

// A quaternion, real part first.
struct RotationTrack {
  std::array<Track, 4> parts;

  [[nodiscard]] Imath::Quatd at(const Instant& instant) const {
    return Imath::Quatd(parts[0].at(instant), parts[1].at(instant), parts[2].at(instant), parts[3].at(instant))
        .normalized();
  }
  bool operator==(const RotationTrack&) const = default;
};

}  // namespace spindrift
