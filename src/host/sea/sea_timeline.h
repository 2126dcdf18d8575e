// The times at which a keyed sea is prepared. They are its keyframes, and as many between as keep neighbours alike.
#pragma once

#include <cstddef>
#include <vector>

#include "host/scene/track.h"
#include "host/scene/weather_tracks.h"

namespace spindrift {

class SeaTimeline {
 public:
  explicit SeaTimeline(const SeaTracks& tracks);

  // The number of the last node up to that time, and as its fraction the weight of the next.
  [[nodiscard]] double position_at(double time) const;
  [[nodiscard]] double time_of(long node) const;
  [[nodiscard]] long last_node() const { return first_nodes_.back(); }

 private:
  struct Parameter {
    Track track;
    double step;   // between nodes, at the most
    double floor;  // if not 0, steps are of the logarithm of the value plus this

    [[nodiscard]] double steps_between(double start, double end) const;
  };

  // It never falls, since each track is monotone between two keyframes.
  [[nodiscard]] double steps_since(std::size_t keyframe, double time) const;

  std::vector<Parameter> parameters_;
  std::vector<double> times_;      // of all the keyframes
  std::vector<long> first_nodes_;  // the node at each
};

}  // namespace spindrift
