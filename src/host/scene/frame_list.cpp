#include "host/scene/frame_list.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <system_error>
#include <unordered_set>
#include <vector>

#include "host/base/errors.h"

namespace spindrift {
namespace {

constexpr long kMaxFrameNumber = 1'000'000'000;

struct FrameRange {
  long first, last, step;
};

class FrameListParser {
 public:
  explicit FrameListParser(std::string_view text) : text_(text), rest_(text) {}

  std::vector<FrameRange> ranges() {
    std::vector<FrameRange> found{range()};
    while (accept(',')) found.push_back(range());
    if (!rest_.empty()) fail();
    return found;
  }

 private:
  FrameRange range() {
    const long first = number();
    if (!accept('-')) return {first, first, 1};
    const long last = number();
    const long step = accept('x') || accept('X') ? number() : 1;
    if (last < first) throw InputError("the frame range {0}-{1} runs backward; write {1}-{0}", first, last);
    if (step < 1) throw InputError("the step of the frame range {}-{}x{} must be 1 or more", first, last, step);
    return {first, last, step};
  }

  long number() {
    skip_spaces();
    long value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::invalid_argument) fail();
    if (error != std::errc() || value < -kMaxFrameNumber || value > kMaxFrameNumber) {
      throw InputError("frame numbers run from -{0} to {0}", kMaxFrameNumber);
    }
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  bool accept(char expected) {
    skip_spaces();
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  [[noreturn]] void fail() const {
    throw InputError("\"{:.60}\" is not a list of frames, such as 7, 1-240, 1-240x2 or 1,5,10-20", text_);
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

FrameBounds bounds_of(const std::vector<int>& frames) {
  const auto [first, last] = std::ranges::minmax(frames);
  return {first, last};
}

std::vector<int> parse_frame_list(std::string_view text) {
  const std::vector<FrameRange> ranges = FrameListParser(text).ranges();
  long count = 0;
  for (const FrameRange& range : ranges) count += (range.last - range.first) / range.step + 1;
  if (count > kMaxFrames) throw InputError("{} frames are past the limit of {} in a job", count, kMaxFrames);

  std::vector<int> frames;
  frames.reserve(count);
  for (const FrameRange& range : ranges) {
    for (long frame = range.first; frame <= range.last; frame += range.step) frames.push_back(static_cast<int>(frame));
  }
  if (std::ranges::adjacent_find(frames, std::greater_equal<>()) != frames.end()) {
    std::unordered_set<int> seen;
    std::erase_if(frames, [&](int frame) { return !seen.insert(frame).second; });
  }
  return frames;
}

}  // namespace spindrift
