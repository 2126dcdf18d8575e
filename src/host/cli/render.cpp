#include <fmt/format.h>
#include <fmt/ranges.h>

#include <exception>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "host/batch/interrupt.h"
#include "host/batch/label_set.h"
#include "host/batch/output_pattern.h"
#include "host/batch/pipeline.h"
#include "host/batch/progress.h"
#include "host/batch/render_job.h"
#include "host/batch/resume.h"
#include "host/batch/stopwatch.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/long_job.h"
#include "host/cli/render_outputs.h"
#include "host/cli/threads.h"
#include "host/io/text.h"
#include "host/render/backend.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "host/scene/variations.h"
#include "spindrift/backend_choice.h"

namespace spindrift {
namespace {

// Why an output key has no effect on this job, or null if it has one.
const char* why_unused(std::string_view key, const Invocation& invocation, const RenderJob& job) {
  if (key == "output.path" && invocation.has("output")) return "beside --output; give one of them";
  if (has_word("output.codec output.quality", key) && !job.has_video())
    return "on pictures; for a video, end the output in .mp4, .webm or .mov";
  if (key == "output.colorspace" && !job.outputs().options.is_linear)
    return "except on EXR files; end the output in .exr";
  return nullptr;
}

// A scene's file may well hold these for another use, but the command line is for this job.
void warn_of_unused_output_keys(const Invocation& invocation, const RenderJob& job) {
  for (const std::string& assignment : invocation.all("set")) {
    const std::string_view key = trimmed(std::string_view(assignment).substr(0, assignment.find('=')));
    const char* reason = why_unused(key, invocation, job);
    if (reason != nullptr) invocation.console.log << fmt::format("warning: {} has no effect {}\n", key, reason);
  }
}

void render_frames(const Invocation& invocation, const RenderJob& job, const std::vector<int>& frames,
                   const std::string& subject) {
  const Console& console = invocation.console;
  const Backend backend = backend_of(invocation);
  run_on(backend, [&] {
    Pipeline pipeline = job.prepare(frames, backend);
    const DeferredInterrupts interrupts;
    console.log << fmt::format("Rendering {} of {} on {}\n", counted(frames.size(), "frame"), subject,
                               describe(backend));
    Progress progress(console.log, console.log_is_terminal, frames.size());
    try {
      job.run(pipeline, frames, progress);
    } catch (const std::exception&) {
      if (job.has_video()) throw;
      throw Unfinished(invocation);
    }
  });
}

int check_job(const Invocation& invocation, const std::vector<FileSeries>& files, const std::optional<LabelSet>& set,
              const std::vector<int>& frames) {
  const int status = report_missing(invocation, files, frames);
  if (status != kDone || !set || invocation.has("shard") || set->is_current()) return status;
  invocation.console.out << fmt::format("Missing {}; --skip-existing will write it\n", set->file().string());
  return kFailed;
}

void join_labels(const Invocation& invocation, const LabelSet& set) {
  const DeferredInterrupts interrupts;
  if (set.join()) {
    invocation.console.log << fmt::format("Wrote the labels of all frames to {}\n", set.file().string());
  } else if (invocation.has("shard")) {
    invocation.console.log << fmt::format("The last shard to finish will write {}\n", set.file().string());
  } else {
    throw std::runtime_error(fmt::format("can't write {}: another job has changed its frames", set.file().string()));
  }
}

int run_render(const Invocation& invocation) {
  const Stopwatch stopwatch;
  const Console& console = invocation.console;
  std::optional<Variations> variations;
  if (const auto csv = invocation.last("vary")) {
    warn_of_overridden_keys(invocation);
    variations.emplace(invocation.operands.front(), scene_overrides(invocation), *csv);
  }
  const SceneDescription scene = variations ? variations->scene_of(variations->frames().front()) : scene_of(invocation);
  const std::vector<int>& all_frames = variations ? variations->frames() : scene.output.frames;
  const std::vector<int> own = own_frames(invocation, all_frames);
  // Checks need no GPU, and --check must work without one.
  const RenderJob job = run_on(choose_backend(BackendChoice::kCpu, thread_count(invocation)), [&] {
    return RenderJob(scene, variations ? &*variations : nullptr, render_outputs(invocation, scene, all_frames));
  });
  warn_of_unused_output_keys(invocation, job);
  for (const std::string& warning : job.warnings()) console.log << warning << '\n';

  const std::vector<FileSeries> files = job.files();
  const std::optional<LabelSet> label_set = job.label_set(all_frames);
  if (invocation.has("check")) return check_job(invocation, files, label_set, own);
  const std::vector<int> frames = frames_to_make(invocation, files, own);
  if (!frames.empty()) {
    render_frames(
        invocation, job, frames,
        variations ? scene.name : fmt::format("{} at {}x{}", scene.name, scene.output.width, scene.output.height));
  }
  if (label_set) join_labels(invocation, *label_set);
  if (invocation.has("quiet")) return kDone;
  std::vector<std::string> names;
  for (const OutputPattern& pattern : job.outputs().pictures)
    names.push_back(frames.size() == 1 ? pattern.path_of(frames.front()).string() : pattern.text());
  console.out << fmt::format("Wrote {} to {} in {:.1f} s\n", counted(frames.size(), "frame"), fmt::join(names, " and "),
                             stopwatch.seconds());
  return kDone;
}

}  // namespace

Command render_command() {
  return {"render",
          "SCENE",
          1,
          1,
          "Render frames to PNG or EXR files, or to a video",
          {kSetOption,
           kFramesOption,
           kSizeOption,
           {"o,output", "PATH",
            "A folder, sea.####.png, sea.%04d.exr, a file for one frame, or a .mp4, .webm or .mov; repeatable", true},
           {"view", "MODE", "beauty (default), normal, depth, height, foam, jacobian, wireframe, lod, tiles or id"},
           {"aov", "LIST",
            "More layers in EXR files, of depth, normal, position, motion, foam, id, reflection, glitter, body, "
            "whitewater, objects, haze and matte",
            true},
           {"vary", "FILE.csv", "A data set: columns are scene keys, and row n overrides them for frame n"},
           {"metadata", "PATTERN", "Also write each frame's camera and sea, as to sea.####.json"},
           {"labels", "PATTERN",
            "Also write objects' boxes and masks in COCO's format, to one set.json or to boxes.####.json"},
           kSkipExistingOption,
           kShardOption,
           kCheckOption,
           kBackendOption,
           kDeviceOption,
           kEncoderOption,
           kThreadsOption},
          run_render,
          kRemedyForPictures};
}

}  // namespace spindrift
