// Frame rates as the ratios that EXR and video files hold.
#pragma once

namespace spindrift {

struct FrameRate {
  int frames, seconds;
  bool operator==(const FrameRate&) const = default;
};

// 23.976, 29.97 and their kin stand for NTSC's exact rates. `fps` is from 0.001 to a million.
FrameRate exact_frame_rate(double fps);

}  // namespace spindrift
