#include "host/batch/progress.h"

#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <mutex>
#include <ostream>
#include <string>

namespace spindrift {
namespace {

std::string clock_text(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Progress::~Progress() {
  if (is_terminal_ && done_ > 0) stream_ << '\n';
}

void Progress::advance() {
  const std::scoped_lock lock(mutex_);
  ++done_;
  const double now = stopwatch_.seconds();
  const double interval = is_terminal_ ? 0.1 : 2.0;
  if (done_ > 1 && done_ < total_ && now - last_shown_ < interval) return;
  last_shown_ = now;

  const double rate = static_cast<double>(done_) / now;
  const std::string status = fmt::format("{}/{} frames, {:.1f} a second, {} left", done_, total_, rate,
                                         clock_text(static_cast<double>(total_ - done_) / rate));
  if (is_terminal_) {
    constexpr std::size_t kBarWidth = 24;
    stream_ << fmt::format("\r[{:<{}}] {}\x1b[K", std::string(done_ * kBarWidth / total_, '#'), kBarWidth, status)
            << std::flush;
  } else {
    stream_ << status << std::endl;
  }
}

}  // namespace spindrift
