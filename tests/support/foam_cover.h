// How much of a view is foam.
#pragma once

#include "host/io/image.h"

namespace spindrift {

inline double mean_level(const Image& picture, int first_row, int end_row) {
  double sum = 0;
  for (int i = first_row * picture.width; i < end_row * picture.width; ++i) sum += picture.pixels[3 * i];
  return sum / (255.0 * picture.width * (end_row - first_row));
}

}  // namespace spindrift
