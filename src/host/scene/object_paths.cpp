#include "host/scene/object_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/scene/settings.h"
#include "host/scene/suggest.h"
#include "host/scene/track.h"
#include "spindrift/object_path.h"

namespace spindrift {
namespace {

constexpr double kLeastPoseSpacing = 1e-6;  // s

void check_path_times(const std::string& name, const std::vector<double>& times) {
  constexpr double kLatest = 1e9;  // s, as for a keyframe
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!(std::abs(times[i]) <= kLatest))
      throw InputError("the path of {0}: times must be numbers from -{1:g} to {1:g}, not {2}", name, kLatest, times[i]);
    if (i > 0 && times[i] < times[i - 1] + kLeastPoseSpacing)
      throw InputError("the path of {}: times must ascend, but {} follows {}", name, times[i], times[i - 1]);
  }
}

// Poses are thinned in proportion to their distance from the present, so a step costs little more after a long run.
// Those that are left are still closer together than the points at which a wake samples its path.
std::vector<std::size_t> poses_to_keep(const std::vector<double>& times, double time) {
  constexpr std::size_t kPerOctave = 128;  // taste
  const auto now = static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::size_t stride = std::bit_floor((std::max(i, now) - std::min(i, now)) / kPerOctave | 1);
    if ((i & (stride - 1)) == 0 || i + 1 == times.size()) kept.push_back(i);
  }
  return kept;
}

class PathTracks {
 public:
  PathTracks(const std::string& name, const ObjectPath& path, const PathEnd& end)
      : name_(name),
        times_(path.times),
        time_(end.time),
        keys_(end.settings.named("objects").at(name)),
        last_layer_(end.layer),
        kept_(poses_to_keep(path.times, end.time)) {}

  // `value_of` gives one number of each of `poses`, and `keyed` is the scene's own track of it, if it has one.
  template <class Poses, class Value>
  Track make(std::string_view key, const Poses& poses, const Value& value_of, const std::optional<Track>& keyed) const {
    if (poses.size() != times_.size())
      throw InputError("the path of {} has {} times, but {} values of {}", name_, times_.size(), poses.size(), key);
    const KeySpec& spec = *key_named(fmt::format("objects.any.{}", key));
    for (const auto& pose : poses) {
      if (const double value = value_of(pose); !(value >= spec.range.min && value <= spec.range.max))
        throw InputError("the path of {}: each {} must be {}, not {}", name_, key, allowed_values(spec), value);
    }
    std::vector<Track::Key> track;
    track.reserve(kept_.size() + 1);
    for (const std::size_t i : kept_) track.push_back({times_[i], value_of(poses[i])});
    if (keys_.layer_of(key) == last_layer_) {
      if (!keyed->is_constant())
        throw InputError("{} is keyed, which contradicts its path; give one of them", keys_.locate(key));
      std::erase_if(track, [&](const Track::Key& pose) { return std::abs(pose.at - time_) < kLeastPoseSpacing; });
      track.insert(std::ranges::lower_bound(track, time_, {}, &Track::Key::at), {time_, keyed->at({})});
    }
    for (std::size_t i = 1; i < track.size() && key != "position"; ++i)
      track[i].value = track[i - 1].value + std::remainder(track[i].value - track[i - 1].value, 360.0);
    // A position is extrapolated anyway. An angle goes on just long enough for its rate to be measured.
    if (track.size() > 1 && key != "position") {
      constexpr double kRateWindow = 0.1;  // s
      const Track::Key last = track.back();
      const Track::Key before = track[track.size() - 2];
      track.push_back(
          {last.at + kRateWindow, last.value + kRateWindow * (last.value - before.value) / (last.at - before.at)});
    }
    return {Track::Clock::kTime, std::move(track)};
  }

 private:
  const std::string& name_;
  const std::vector<double>& times_;
  double time_;
  const Section& keys_;
  int last_layer_;
  std::vector<std::size_t> kept_;
};

SceneObject& object_with_path(const std::string& name, SceneDescription& scene) {
  const auto found = std::ranges::find(scene.objects, name, &SceneObject::name);
  if (found != scene.objects.end()) return *found;
  std::vector<std::string> names(scene.objects.size());
  std::ranges::transform(scene.objects, names.begin(), &SceneObject::name);
  throw InputError("a path is given for {:.80}, but the scene has no such object{}", name,
                   suggestion(nearest_name(name, names)));
}

}  // namespace

void follow_path(const std::string& name, const ObjectPath& path, const PathEnd& end, SceneDescription& scene) {
  SceneObject& object = object_with_path(name, scene);
  if (path == ObjectPath{}) return;  // before the first step
  if (object.rotation) throw InputError("objects.{}.file contradicts its path; give one of them", name);
  if (scene.frames_per_second() == 0) throw InputError("the path of {} needs a time.speed other than 0", name);
  check_path_times(name, path.times);
  const PathTracks tracks(name, path, end);
  const auto note = [&](Track track) {
    scene.fingerprint.add(name).add(track.fingerprint());
    return track;
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Track& track = object.position.axes[axis];
    track = note(tracks.make(
        "position", path.positions, [&](const auto& position) { return position[axis]; }, track));
  }
  object.has_growing_path = true;
  const auto itself = [](double angle) { return angle; };
  if (!path.headings.empty()) object.heading = note(tracks.make("heading", path.headings, itself, object.heading));
  if (!path.pitches.empty()) object.pitch = note(tracks.make("pitch", path.pitches, itself, object.pitch));
  if (!path.rolls.empty()) object.roll = note(tracks.make("roll", path.rolls, itself, object.roll));
}

}  // namespace spindrift
