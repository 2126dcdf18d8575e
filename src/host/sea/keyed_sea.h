// A sea whose weather is keyed. Steady seas are prepared at nodes in time, with the same tiles and random phases, so
// each mode's amplitude can be blended between two of them. A node is made when it is first needed, and is soon
// forgotten.
#pragma once

#include <tbb/collaborative_call_once.h>

#include <cstddef>
#include <memory>
#include <mutex>

#include "host/base/recent_answers.h"
#include "host/scene/scene.h"
#include "host/scene/weather_tracks.h"
#include "host/sea/nodes.h"
#include "host/sea/sea.h"
#include "host/sea/sea_timeline.h"
#include "host/sea/whitecaps.h"

namespace spindrift {

inline constexpr std::size_t kHeldNodes = 6;

// For any number of threads.
class KeyedSea : public std::enable_shared_from_this<KeyedSea> {
 public:
  explicit KeyedSea(SceneDescription scene);

  // None of these three has modes of its own. The first is of the scene's extremes.
  [[nodiscard]] Sea outline() const;
  [[nodiscard]] Sea sea_at(double time) const;
  [[nodiscard]] Whitecaps whitecaps_at(double time) const;

  [[nodiscard]] const SeaTimeline& timeline() const { return timeline_; }
  [[nodiscard]] int cascade_count() const { return static_cast<int>(outline_.cascades.size()); }

 private:
  // Threads that want the same node make it together.
  template <class Part>
  class Cache {
   public:
    template <class Make>
    std::shared_ptr<const Part> get(long node, const Make& make) {
      std::unique_lock lock(mutex_);
      const std::shared_ptr<Entry> entry = entries_.get(node, [] { return std::make_shared<Entry>(); });
      lock.unlock();
      tbb::collaborative_call_once(entry->once, [&] { entry->part = make(); });
      return {entry, &entry->part};
    }

   private:
    struct Entry {
      tbb::collaborative_once_flag once;
      Part part{};
    };

    std::mutex mutex_;
    RecentAnswers<long, std::shared_ptr<Entry>, kHeldNodes> entries_;
  };

  [[nodiscard]] std::shared_ptr<const Sea> sea_node(long node) const;
  [[nodiscard]] std::shared_ptr<const Whitecaps> whitecaps_node(long node) const;

  SceneDescription scene_;
  SeaTracks tracks_;
  SeaTimeline timeline_;
  Sea outline_;
  Whitecaps plan_;
  mutable Cache<Sea> seas_;
  mutable Cache<Whitecaps> whitecaps_;
};

// Steady or keyed, as the scene is.
Sea make_sea(const SceneDescription& scene);
Whitecaps make_whitecaps(const SceneDescription& scene, const Sea& sea);

// In steady weather, each returns what it is given.
std::shared_ptr<const Sea> sea_at(const std::shared_ptr<const Sea>& sea, double time);
std::shared_ptr<const Whitecaps> whitecaps_at(const std::shared_ptr<const Whitecaps>& whitecaps, double time);

}  // namespace spindrift
