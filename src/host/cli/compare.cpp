#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/threads.h"
#include "host/compare/backend_comparison.h"
#include "host/compare/file_comparison.h"
#include "host/compare/picture_difference.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/input_files.h"
#include "host/io/json.h"
#include "host/io/png.h"
#include "host/io/text.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/scene/frame_list.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "spindrift/backend_choice.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

double least_psnr(const Invocation& invocation) {
  const std::optional<std::string> text = invocation.last("min-psnr");
  if (!text) return kDefaultLeastPsnr;
  const double value = number_or_nan(*text);
  if (!(value >= 0 && value <= 100)) {
    throw InputError("--min-psnr must be a number from 0 to 100, not \"{:.60}\"", *text);
  }
  return value;
}

// The worst of all the pictures compared.
class Summary {
 public:
  void add(const std::optional<PictureDifference>& difference, bool passes) {
    failures_ += passes ? 0 : 1;
    if (!difference) return;
    psnr_ = std::min(psnr_.value_or(100), difference->psnr);
    largest_ = std::max(largest_, difference->largest);
  }

  [[nodiscard]] std::size_t failures() const { return failures_; }

  // Prints `text`, or with --json this summary and `details`.
  [[nodiscard]] int report(const Invocation& invocation, const std::string& text, const Json& details) const {
    if (invocation.has("json")) {
      Json document{{"pass", failures_ == 0},
                    {"psnr", psnr_ ? Json(*psnr_) : Json()},
                    {"max_difference", psnr_ ? Json(largest_) : Json()}};
      document.update(details);
      print_json(invocation.console.out, document);
    } else {
      invocation.console.out << text;
    }
    return failures_ == 0 ? kDone : kDifferent;
  }

 private:
  std::size_t failures_ = 0;
  std::optional<double> psnr_;
  int largest_ = 0;
};

std::string to_text(const PictureDifference& d) {
  return fmt::format("{:.1f} dB, largest difference {}, {:.3f}% of pixels within 2 levels", d.psnr, d.largest,
                     100 * d.share_within_two);
}

Json to_json(const PictureDifference& d) {
  return {{"psnr", d.psnr},
          {"max_difference", d.largest},
          {"rms_difference", d.rms},
          {"share_within_2_levels", d.share_within_two}};
}

int compare_two_paths(const Invocation& invocation) {
  for (const char* option : {"set", "size", "backend", "device"}) {
    if (invocation.has(option))
      throw InputError("--{} is for comparing back ends on a scene, not two pictures or folders", option);
  }
  const double least = least_psnr(invocation);
  FileComparisonOptions options{{}, invocation.last("output")};
  if (const auto frames = invocation.last("frames")) options.frames = parse_frame_list(*frames);
  const std::vector<FileComparison> files = run_on(choose_backend(BackendChoice::kCpu, thread_count(invocation)), [&] {
    return compare_files(invocation.operands[0], invocation.operands[1], options);
  });

  Summary summary;
  std::string text;
  Json rows = Json::array();
  for (const FileComparison& file : files) {
    summary.add(file.difference, file.passes(least));
    text += fmt::format("{}  {}: {}{}\n", file.passes(least) ? "pass" : "FAIL", file.name,
                        file.difference ? to_text(*file.difference) : file.problem,
                        file.worst_channel.empty() ? "" : fmt::format("; the worst channel is {}", file.worst_channel));
    rows.push_back({{"name", file.name}, {"pass", file.passes(least)}});
    rows.back().update(file.difference ? to_json(*file.difference) : Json{{"problem", file.problem}});
    if (!file.worst_channel.empty()) rows.back()["worst_channel"] = file.worst_channel;
  }
  text += fmt::format("{} of {} match at {:g} dB or more.\n", files.size() - summary.failures(),
                      counted(files.size(), "picture"), least);
  return summary.report(invocation, text, {{"min_psnr", least}, {"frames", rows}});
}

// Of each stage, the worst over the frames.
void keep_worst(std::vector<StageVerdict>& worst, const std::vector<StageVerdict>& stages) {
  if (worst.empty()) worst = stages;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    worst[i].largest = std::max(worst[i].largest, stages[i].largest);
    worst[i].rms = std::max(worst[i].rms, stages[i].rms);
    worst[i].passes = worst[i].passes && stages[i].passes;
  }
}

// The CPU's picture, CUDA's, and their difference.
std::array<fs::path, 3> picture_paths(const fs::path& folder, const std::string& scene, int frame) {
  const auto named = [&](const char* kind) { return folder / fmt::format("{}.{:04}.{}.png", scene, frame, kind); };
  return {named("cpu"), named("cuda"), named("difference")};
}

void prepare_to_save(const fs::path& folder, const SceneDescription& scene) {
  const InputFiles inputs(scene.input_files);
  prepare_to_write(folder / "difference.png", {});
  for (const int frame : scene.output.frames) {
    for (const fs::path& path : picture_paths(folder, scene.name, frame)) require_replaceable(path, inputs);
  }
}

void save_pictures(const std::array<fs::path, 3>& paths, const BackendComparison& comparison) {
  write_png(paths[0], comparison.reference.view(), Encoding::kSrgb);
  write_png(paths[1], comparison.candidate.view(), Encoding::kSrgb);
  write_png(paths[2], heat_map(comparison.reference, comparison.candidate).view(), Encoding::kSrgb);
}

int report_stages(const Invocation& invocation, const Summary& summary, const std::vector<StageVerdict>& stages,
                  const std::string& frames_text, Json details) {
  constexpr std::string_view kRow = "{:<14}{:>10.3}{:>10.3}  {:<25}{:<23}{}\n";
  std::string text = fmt::format(fmt::runtime(kRow), "stage", "max", "RMS", "unit", "tolerance", "verdict");
  details["stages"] = Json::array();
  for (const StageVerdict& stage : stages) {
    text += fmt::format(fmt::runtime(kRow), stage.name, stage.largest, stage.rms, stage.unit, stage.tolerance,
                        stage.passes ? "pass" : "FAIL");
    details["stages"].push_back({{"name", stage.name},
                                 {"max_error", stage.largest},
                                 {"rms_error", stage.rms},
                                 {"unit", stage.unit},
                                 {"tolerance", stage.tolerance},
                                 {"pass", stage.passes}});
  }
  const auto failed = std::ranges::find(stages, false, &StageVerdict::passes);
  details["first_divergence"] = failed == stages.end() ? Json() : Json(failed->name);
  const std::string conclusion = failed == stages.end()
                                     ? "The back ends agree."
                                     : fmt::format("The first stage that diverges is: {}.", failed->name);
  return summary.report(invocation, fmt::format("{}\n{}{}\n", text, frames_text, conclusion), details);
}

int compare_scene(const Invocation& invocation) {
  SceneDescription scene = scene_of(invocation);
  if (!invocation.has("frames")) scene.output.frames.resize(1);
  const double least = least_psnr(invocation);
  if (backend_request(invocation) == BackendChoice::kCpu)
    throw InputError("--backend cpu leaves nothing to compare: a scene is compared on both back ends");
  const Backend cpu = choose_backend(BackendChoice::kCpu, thread_count(invocation));
  const Backend cuda = choose_backend(BackendChoice::kCuda, cpu.threads, gpu_choice(invocation));
  const std::optional<fs::path> folder = invocation.last("output");
  if (folder) prepare_to_save(*folder, scene);
  invocation.console.log << fmt::format("Comparing {} on {} with {}\n", scene.name, cpu.hardware(), cuda.hardware());

  return run_on(cpu, [&] {
    const World world = make_world_to_render(std::move(scene), cpu, {.may_be_cut = false});
    for (const Backend& backend : {cpu, cuda}) plan_concurrency(world, backend, {.may_be_cut = false}, 1);
    Summary summary;
    std::vector<StageVerdict> worst;
    std::string text;
    Json details{
        {"scene", world.scene.name}, {"cpu", cpu.hardware()}, {"cuda", cuda.hardware()}, {"frames", Json::array()}};
    for (const int frame : world.scene.output.frames) {
      const BackendComparison comparison =
          compare_backends(world, whole_frame(world.scene, frame), cpu.open(), cuda.open(), least);
      if (folder) save_pictures(picture_paths(*folder, world.scene.name, frame), comparison);
      const bool passes = comparison.first_divergence() == nullptr;
      summary.add(comparison.difference, passes);
      keep_worst(worst, comparison.stages);
      text += fmt::format("Frame {}: {}\n", frame, to_text(comparison.difference));
      details["frames"].push_back({{"frame", frame}, {"pass", passes}});
      details["frames"].back().update(to_json(comparison.difference));
    }
    return report_stages(invocation, summary, worst, text, details);
  });
}

int run_compare(const Invocation& invocation) {
  return invocation.operands.size() == 2 ? compare_two_paths(invocation) : compare_scene(invocation);
}

}  // namespace

Command compare_command() {
  return {"compare",
          "SCENE | A B",
          1,
          2,
          "Compare CPU with CUDA stage by stage, or two pictures or folders",
          {kSetOption,
           {"f,frames", "SPEC", "Frames (default: a scene's first, or all in the folders)"},
           kSizeOption,
           {"o,output", "FOLDER", "Save heat maps here, and for a scene both pictures"},
           {"min-psnr", "DB", "Pictures pass at this or more (default: 50)"},
           {"backend", "NAME", "What the CPU is compared with: auto or cuda, which are the same"},
           kDeviceOption,
           kThreadsOption,
           kJsonOption},
          run_compare,
          "use fewer --threads, or smaller pictures"};
}

}  // namespace spindrift
