// Failures that have an exit status of their own. Any other exception is a failure while running.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "spindrift/errors.h"

namespace spindrift {

// A bad command line or scene.
class InputError : public SceneError {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : SceneError(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The back end that was asked for can't be used.
class BackendUnavailable : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace spindrift
