#include "host/io/frame_rate.h"

#include <cmath>
#include <utility>

namespace spindrift {

FrameRate exact_frame_rate(double fps) {
  constexpr double kNtscTolerance = 0.002;  // OpenEXR's own
  for (const int nominal : {12, 15, 24, 30, 48, 60, 96, 120, 240}) {
    if (std::abs(fps - nominal / 1.001) < kNtscTolerance) return {nominal * 1000, 1001};
  }
  // The last convergent of its continued fraction whose terms ffmpeg takes unchanged.
  constexpr double kLargestTerm = 1'001'000;
  FrameRate previous{0, 1};
  FrameRate best{1, 0};
  for (double rest = fps;;) {
    const double whole = std::floor(rest);
    const double frames = whole * best.frames + previous.frames;
    const double seconds = whole * best.seconds + previous.seconds;
    if (frames > kLargestTerm || seconds > kLargestTerm) return best;
    previous = std::exchange(best, {static_cast<int>(frames), static_cast<int>(seconds)});
    if (rest == whole) return best;
    rest = 1 / (rest - whole);
  }
}

}  // namespace spindrift
