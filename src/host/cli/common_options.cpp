#include "host/cli/common_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <ios>
#include <istream>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "host/base/errors.h"
#include "host/base/machine.h"
#include "host/cli/command.h"
#include "host/io/files.h"
#include "host/io/input_files.h"
#include "host/io/text.h"
#include "host/render/backend.h"
#include "host/scene/keys.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "host/simulation/water_sampler.h"
#include "spindrift/backend_choice.h"

namespace spindrift {
namespace {

int position_of(const std::string& word, std::string_view option, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end())
    throw InputError("--{} must be one of {}, not \"{:.60}\"", option, fmt::join(choices, ", "), word);
  return static_cast<int>(found - choices.begin());
}

}  // namespace

std::optional<long> whole_number(std::string_view text) {
  long value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::vector<std::string> items_of(const std::string& list) {
  std::istringstream stream(list + ",");
  stream.exceptions(std::ios::badbit);
  std::vector<std::string> items;
  for (std::string item; std::getline(stream >> std::ws, item, ',');) items.push_back(item);
  return items;
}

std::vector<Override> size_overrides(std::string_view size, const std::string& option) {
  std::string text = lower_case(size);
  const std::map<std::string, std::string> named{
      {"720p", "1280x720"}, {"1080p", "1920x1080"}, {"4k", "3840x2160"}, {"8k", "7680x4320"}};
  if (named.contains(text)) text = named.at(text);
  const std::size_t times = text.find('x');
  const std::optional<long> width = whole_number(text.substr(0, times));
  const std::optional<long> height = times == std::string::npos ? std::nullopt : whole_number(text.substr(times + 1));
  if (!width || !height)
    throw InputError("{} must be WxH, such as 1920x1080, or 720p, 1080p, 4k or 8k, not \"{:.60}\"", option, size);
  return {{fmt::format("output.width={}", *width), option, true},
          {fmt::format("output.height={}", *height), option, true}};
}

std::vector<Override> scene_overrides(const Invocation& invocation) {
  std::vector<Override> overrides;
  for (const std::string& assignment : invocation.all("set")) overrides.push_back({assignment});
  if (const auto size = invocation.last("size"))
    std::ranges::copy(size_overrides(*size, "--size"), std::back_inserter(overrides));
  // Quoted, or TOML would read 0x2 as a number.
  if (const auto frames = invocation.last("frames"))
    overrides.push_back({fmt::format("output.frames='{}'", *frames), "--frames"});
  return overrides;
}

void warn_of_overridden_keys(const Invocation& invocation) {
  std::map<std::string, Override> given;
  for (const Override& setting : scene_overrides(invocation)) {
    const std::string key(trimmed(std::string_view(setting.assignment).substr(0, setting.assignment.find('='))));
    if (key_named(key) == nullptr) continue;
    if (given.contains(key) && given[key].assignment != setting.assignment)
      invocation.console.log << fmt::format(
          "warning: --set {:.80} is dropped, because {} also sets {:.80}; {}\n", given[key].assignment, setting.option,
          key, setting.resizes ? "it counts only as the size that camera.intrinsics is for" : "give one of them");
    given[key] = setting;
  }
}

SceneDescription scene_of(const Invocation& invocation) {
  warn_of_overridden_keys(invocation);
  SceneDescription scene = load_scene(invocation.operands.front(), scene_overrides(invocation));
  for (const std::string& diagnostic : scene.diagnostics) invocation.console.log << diagnostic << '\n';
  return scene;
}

std::vector<double> numbers_of(std::string_view option, std::string_view form, const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& item : items_of(text)) {
    std::istringstream stream(item);
    stream.exceptions(std::ios::badbit);
    double value = NAN;
    numbers.push_back(stream >> value && (stream >> std::ws).eof() ? value : NAN);
  }
  if (numbers.size() != items_of(std::string(form)).size() ||
      !std::ranges::all_of(numbers, [](double n) { return std::abs(n) <= kFarthestProbe; }))
    throw InputError("--{} takes {}, as numbers of at most {:g}, not \"{:.60}\"", option, form, kFarthestProbe, text);
  return numbers;
}

int grid_side(std::string_view option, double count) {
  constexpr int kLongest = 2048;
  if (count < 1 || count > kLongest || count != std::floor(count))
    throw InputError("the N of --{} must be a whole number from 1 to {}, not {:g}", option, kLongest, count);
  return static_cast<int>(count);
}

std::vector<int> choices_of(const Invocation& invocation, std::string_view option,
                            const std::vector<std::string>& choices) {
  std::vector<int> positions;
  for (const std::string& list : invocation.all(option)) {
    for (const std::string& word : items_of(list)) positions.push_back(position_of(word, option, choices));
  }
  return positions;
}

int choice_of(const Invocation& invocation, std::string_view option, const std::vector<std::string>& choices) {
  return position_of(invocation.last(option).value_or(choices.front()), option, choices);
}

int thread_count(const Invocation& invocation) {
  const std::optional<std::string> text = invocation.last("threads");
  if (!text) return usable_cores();
  const long count = whole_number(*text).value_or(0);
  if (count < 1 || count > kMostThreads)
    throw InputError("--threads must be a whole number from 1 to {}, not \"{:.60}\"", kMostThreads, *text);
  return static_cast<int>(count);
}

GpuChoice gpu_choice(const Invocation& invocation) {
  const std::optional<std::string> list = invocation.last("device");
  GpuChoice choice{list == "all", {}};
  if (!list || choice.takes_all) return choice;
  for (const std::string& item : items_of(*list)) {
    const long index = whole_number(item).value_or(-1);
    if (index < 0 || index > 9999 || std::ranges::count(choice.indices, index) > 0)
      throw InputError("--device takes all, or different indices such as 0,1, not \"{:.60}\"", *list);
    choice.indices.push_back(static_cast<int>(index));
  }
  return choice;
}

BackendChoice backend_request(const Invocation& invocation) {
  return static_cast<BackendChoice>(choice_of(invocation, "backend", {"auto", "cuda", "cpu"}));
}

Backend backend_of(const Invocation& invocation) {
  const BackendChoice request = backend_request(invocation);
  if (request == BackendChoice::kCpu && invocation.has("device"))
    throw InputError("--device picks GPUs, which --backend cpu does not use");
  const bool wants_cpu_encoder = choice_of(invocation, "encoder", {"auto", "cpu"}) == 1;
  Backend backend = choose_backend(request, thread_count(invocation), gpu_choice(invocation));
  backend.wants_cpu_encoder = wants_cpu_encoder;
  return backend;
}

std::optional<std::filesystem::path> plot_path(const Invocation& invocation, const SceneDescription& scene) {
  std::optional<std::filesystem::path> path = invocation.last("plot");
  if (!path) return path;
  if (format_of(*path) != ".svg") throw InputError("--plot writes SVG: end \"{}\" in .svg", path->string());
  prepare_to_write(*path, InputFiles(scene.input_files));
  return path;
}

std::string describe(const Backend& backend) {
  const std::string reason = backend.why_no_gpu.empty() ? "" : fmt::format(" (no GPU: {})", backend.why_no_gpu);
  return fmt::format("{}: {}, {}{}", backend.name(), backend.hardware(), counted(backend.threads, "thread"), reason);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace spindrift
