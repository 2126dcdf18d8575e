// A bar with rate and time left on a terminal, and plain lines anywhere else.
#pragma once

#include <cstddef>
#include <mutex>
#include <ostream>

#include "host/batch/stopwatch.h"

namespace spindrift {

class Progress {
 public:
  Progress(std::ostream& stream, bool is_terminal, std::size_t total)
      : stream_(stream), is_terminal_(is_terminal), total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // From any thread.
  void advance();

 private:
  std::ostream& stream_;
  bool is_terminal_;
  std::size_t total_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  Stopwatch stopwatch_;
  double last_shown_ = 0;  // s
};

}  // namespace spindrift
