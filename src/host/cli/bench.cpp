#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/benchmark.h"
#include "host/batch/interrupt.h"
#include "host/cli/bench_report.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/threads.h"
#include "host/io/files.h"
#include "host/render/backend.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "host/sea/bands.h"
#include "host/sea/sea.h"
#include "spindrift/errors.h"

namespace spindrift {
namespace {

struct Variation {
  std::string label;
  SceneDescription scene;
};

SceneDescription load_with(const Invocation& invocation, std::string_view default_frames,
                           const std::vector<Override>& changes) {
  std::vector<Override> overrides{{fmt::format("output.frames='{}'", default_frames)}};
  std::ranges::copy(scene_overrides(invocation), std::back_inserter(overrides));
  std::ranges::copy(changes, std::back_inserter(overrides));
  return load_scene(invocation.operands.empty() ? "open-sea" : invocation.operands.front(), overrides);
}

// The scene once for each item of a list option, which --sweep fills with `whole_sweep`.
template <class Changes>
std::vector<Variation> variations(const Invocation& invocation, std::string_view option, const char* whole_sweep,
                                  const Changes& changes) {
  std::vector<Variation> found;
  if (!invocation.has(option) && !invocation.has("sweep")) return found;
  for (const std::string& item : items_of(invocation.last(option).value_or(whole_sweep)))
    found.push_back({item, load_with(invocation, "1-5", changes(item))});
  return found;
}

std::vector<Variation> size_variations(const Invocation& invocation) {
  return variations(invocation, "sizes", "720p,1080p,4k,8k",
                    [](const std::string& size) { return size_overrides(size, "--sizes"); });
}

// With the scene's largest tile alone, so that each size does the same work on more points.
std::vector<Variation> resolution_variations(const Invocation& invocation, const SceneDescription& scene) {
  return variations(invocation, "resolutions", "64,128,256,512,1024,2048,4096,8192", [&](const std::string& size) {
    std::vector<Override> changes{{"sea.resolution=" + size, "--resolutions"}};
    if (const std::vector<Band> bands = plan_bands(scene); !bands.empty())
      changes.push_back({fmt::format("sea.tiles=[{}]", bands.front().tile)});
    return changes;
  });
}

std::vector<SweepPoint> sweep(const std::vector<Variation>& variations, const Backend& backend,
                              const std::filesystem::path& folder, std::ostream& log) {
  std::vector<SweepPoint> points;
  for (const Variation& variation : variations) {
    log << fmt::format("  at {}\n", variation.label);
    const TemporaryFolder frames(folder);
    try {
      points.push_back({variation.label, measure(variation.scene, backend, frames.path()), {}});
    } catch (const InputError& too_large) {
      points.push_back({variation.label, std::nullopt, too_large.what()});
    } catch (const DeviceError& failure) {
      points.push_back({variation.label, std::nullopt, failure.what()});
    }
  }
  return points;
}

int run_bench(const Invocation& invocation) {
  const SceneDescription scene = load_with(invocation, "1-30", {});
  warn_of_overridden_keys(invocation);
  for (const std::string& diagnostic : scene.diagnostics) invocation.console.log << diagnostic << '\n';
  const std::vector<Variation> sizes = size_variations(invocation);
  const std::vector<Variation> resolutions = resolution_variations(invocation, scene);
  BenchReport report{scene.name, backend_of(invocation), {}, {}, {}};
  const std::optional<std::filesystem::path> plot = plot_path(invocation, scene);
  std::ostream& log = invocation.console.log;
  log << fmt::format("Measuring {} on {}\n", scene.name, describe(report.backend));

  const DeferredInterrupts interrupts;
  std::optional<TemporaryFolder> scratch;
  const std::optional<std::filesystem::path> kept = invocation.last("output");
  const std::filesystem::path folder = kept ? *kept : scratch.emplace().path();
  run_on(report.backend, [&] {
    report.measurement = measure(scene, report.backend, folder);
    report.sizes = sweep(sizes, report.backend, folder, log);
    report.resolutions = sweep(resolutions, report.backend, folder, log);
  });
  invocation.console.out << (invocation.has("json") ? report.json() : report.text());
  if (plot) write_file(*plot, report.svg());
  return kDone;
}

}  // namespace

Command bench_command() {
  return {"bench",
          "[SCENE]",
          0,
          1,
          "Measure throughput, and the time of each stage",
          {kSetOption,
           {"f,frames", "SPEC", "Frames to measure (default: 1-30, and 1-5 in a sweep)"},
           kSizeOption,
           {"o,output", "FOLDER", "Keep the frames here (default: a temporary folder)"},
           {"sweep", "", "Also measure pictures from 720p to 8k, and FFTs from 64 to 8192"},
           {"sizes", "LIST", "Sweep these picture sizes, such as 720p,4k"},
           {"resolutions", "LIST", "Sweep these FFT sizes, such as 256,1024"},
           {"plot", "FILE.svg", "Plot the stage times"},
           kBackendOption,
           kDeviceOption,
           kEncoderOption,
           kThreadsOption,
           kJsonOption},
          run_bench,
          kRemedyForPictures};
}

}  // namespace spindrift
