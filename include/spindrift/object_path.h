// The poses that an object has had, for one that is moved step by step from outside.
#pragma once

#include <array>
#include <vector>

namespace spindrift {

// They take the place of the object's keys of the same names, in their units.
struct ObjectPath {
  std::vector<double> times;                                    // s of scene time, ascending
  std::vector<std::array<double, 3>> positions;                 // one for each time
  std::vector<double> headings = {}, pitches = {}, rolls = {};  // each is likewise, or is empty to keep the scene's key

  bool operator==(const ObjectPath&) const = default;
};

}  // namespace spindrift
