// What `render` and `bake` share as jobs that may be split, stopped and taken up again.
#pragma once

#include <exception>
#include <span>
#include <stdexcept>
#include <vector>

#include "host/batch/resume.h"
#include "host/cli/command.h"

namespace spindrift {

inline constexpr Option kSkipExistingOption{"skip-existing", "",
                                            "Finish a job that was stopped: make only the frames that are missing"};
inline constexpr Option kShardOption{"shard", "I/N",
                                     "Take every N-th frame of the list, from the I-th, counted from 0"};
inline constexpr Option kCheckOption{"check", "",
                                     "Make nothing: list the frames that are missing, and exit 1 if there are any"};

// By --shard.
std::vector<int> own_frames(const Invocation& invocation, const std::vector<int>& frames);

// With --skip-existing, drops the frames that are done, and clears what a stopped run left of the others.
std::vector<int> frames_to_make(const Invocation& invocation, std::span<const FileSeries> files,
                                std::vector<int> frames);

// For --check. Returns the exit status.
int report_missing(const Invocation& invocation, std::span<const FileSeries> files, const std::vector<int>& frames);

// A job that stopped part of the way through.
class Unfinished : public std::runtime_error, public std::nested_exception {
 public:
  // Within a handler. Its own message is the command that goes on.
  explicit Unfinished(const Invocation& invocation);
};

}  // namespace spindrift
