// How far apart two pictures of one size are.
#pragma once

#include <cstdint>
#include <span>

#include "host/io/image.h"

namespace spindrift {

inline constexpr double kDefaultLeastPsnr = 50;

// In levels of 255, over all channels, alpha too.
struct PictureDifference {
  int largest = 0;
  double rms = 0;
  double psnr = 0;              // dB, up to 100, which is also that of equal pictures
  double share_within_two = 0;  // of the pixels: those with no channel more than 2 levels off
};

// Of an error that is `rms` levels of 255.
double psnr_of(double rms);

PictureDifference measure_difference(const Image& a, const Image& b);

// `levels` is the difference at each pixel. Black where it is 0; from blue at one level to red at 32 or more.
Image heat_map(int width, int height, std::span<const std::uint8_t> levels);
Image heat_map(const Image& a, const Image& b);

}  // namespace spindrift
