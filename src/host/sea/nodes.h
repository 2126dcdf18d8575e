// The steady states between which a keyed sea is blended.
#pragma once

#include <memory>

namespace spindrift {

template <class Part>
struct NodeBlend {
  long first = 0;                        // the number of `from`
  std::shared_ptr<const Part> from, to;  // null in steady weather; the same where the weight is 0
  double weight = 0;                     // of `to`
};

class KeyedSea;

}  // namespace spindrift
