// The exceptions that Spindrift throws. Their messages are those that the program prints.
#pragma once

#include <stdexcept>

#include "spindrift/export.h"

namespace spindrift {

// Something that the caller gave is wrong: a scene, a file that it names, a frame number, an option or a path.
class SPINDRIFT_API SceneError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A back end can't be used, or has failed.
class SPINDRIFT_API DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The caller asked for a frame to be abandoned.
class SPINDRIFT_API Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the frame was cancelled") {}
};

}  // namespace spindrift
