#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/interrupt.h"
#include "host/batch/output_pattern.h"
#include "host/batch/pipeline.h"
#include "host/batch/progress.h"
#include "host/batch/render_job.h"
#include "host/batch/resume.h"
#include "host/batch/stopwatch.h"
#include "host/batch/video.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/long_job.h"
#include "host/cli/threads.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/text.h"
#include "host/render/backend.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "host/scene/variations.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"
#include "spindrift/backend_choice.h"

namespace spindrift {
namespace {

OutputPattern picture_pattern(const Invocation& invocation, const SceneDescription& scene, std::size_t frame_count) {
  const std::string path = invocation.last("output").value_or(scene.output.path.value_or("out/"));
  if (std::ranges::count(kVideoFormats, format_of(path)) == 0) {
    std::vector<std::string> formats{".png", ".exr"};
    if (invocation.has("aov")) std::ranges::reverse(formats);
    formats.insert(formats.end(), kVideoFormats.begin(), kVideoFormats.end());
    return {path, scene.name, frame_count, formats};
  }
  for (const char* option : {"skip-existing", "shard", "check"}) {
    if (invocation.has(option))
      throw InputError("--{} needs a file for each frame, and a video is written whole", option);
  }
  return OutputPattern::plain(path);
}

RenderJob::Outputs outputs_of(const Invocation& invocation, const SceneDescription& scene,
                              const std::vector<int>& frames) {
  const std::size_t frame_count = frames.size();
  RenderJob::Outputs outputs{picture_pattern(invocation, scene, frame_count), {}, {}, {}};
  if (const auto path = invocation.last("metadata"))
    outputs.metadata = OutputPattern(*path, scene.name, frame_count, {".json"});
  if (const auto path = invocation.last("labels"))
    outputs.labels = OutputPattern(*path, scene.name, frame_count, {".json"});
  if (outputs.labels && outputs.metadata && outputs.labels->collides_with(*outputs.metadata, frames))
    throw InputError("--labels and --metadata would write the same files");
  RenderOptions& options = outputs.options;
  options.wants_boxes = outputs.labels.has_value();
  options.wants_kinematics = outputs.metadata.has_value();
  options.mode = static_cast<ViewMode>(choice_of(invocation, "view", {kViewModeNames.begin(), kViewModeNames.end()}));
  for (const int pass : choices_of(invocation, "aov", {kDataPassNames.begin(), kDataPassNames.end()}))
    options.passes |= 1 << pass;
  options.is_linear = outputs.pictures.format() == ".exr";
  if (!options.is_linear && options.passes != 0)
    throw InputError("--aov adds layers to EXR files; end the output in .exr, or use --view");
  if (options.is_linear && options.mode != ViewMode::kBeauty)
    throw InputError("--view makes eight-bit pictures; for data in an EXR file, use --aov");
  if (options.is_linear) options.passes |= 1 << static_cast<int>(DataPass::kDepth);
  return outputs;
}

// A scene's file may well hold these for another use, but the command line is for this job.
void warn_of_unused_output_keys(const Invocation& invocation, bool is_video) {
  for (const std::string& assignment : invocation.all("set")) {
    const std::string_view key = trimmed(std::string_view(assignment).substr(0, assignment.find('=')));
    const char* reason = key == "output.path" && invocation.has("output") ? "beside --output; give one of them"
                         : has_word("output.codec output.quality", key) && !is_video
                             ? "on pictures; for a video, end the output in .mp4, .webm or .mov"
                             : nullptr;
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
      if (job.is_video()) throw;
      throw Unfinished(invocation);
    }
  });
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
    return RenderJob(scene, variations ? &*variations : nullptr, outputs_of(invocation, scene, all_frames));
  });
  warn_of_unused_output_keys(invocation, job.is_video());
  for (const std::string& warning : job.warnings()) console.log << warning << '\n';

  const std::vector<FileSeries> files = job.files();
  if (invocation.has("check")) return report_missing(invocation, files, own);
  const std::vector<int> frames = frames_to_make(invocation, files, own);
  if (!frames.empty()) {
    render_frames(
        invocation, job, frames,
        variations ? scene.name : fmt::format("{} at {}x{}", scene.name, scene.output.width, scene.output.height));
  }
  if (invocation.has("quiet")) return kDone;
  const OutputPattern& pattern = files.front().pattern;
  console.out << fmt::format("Wrote {} to {} in {:.1f} s\n", counted(frames.size(), "frame"),
                             frames.size() == 1 ? pattern.path_of(frames.front()).string() : pattern.text(),
                             stopwatch.seconds());
  return kDone;
}

}  // namespace

Command render_command() {
  return {
      "render",
      "SCENE",
      1,
      1,
      "Render frames to PNG or EXR files, or to a video",
      {kSetOption,
       kFramesOption,
       kSizeOption,
       {"o,output", "PATH", "A folder, sea.####.png, sea.%04d.exr, a file for one frame, or a .mp4, .webm or .mov"},
       {"view", "MODE", "beauty (default), normal, depth, height, foam, jacobian, wireframe, lod, tiles or id"},
       {"aov", "LIST", "More layers in EXR files, of depth, normal, position, motion, foam and id", true},
       {"vary", "FILE.csv", "A data set: columns are scene keys, and row n overrides them for frame n"},
       {"metadata", "PATTERN", "Also write each frame's camera and sea, as to sea.####.json"},
       {"labels", "PATTERN", "Also write the boxes of each frame's objects in COCO's format, as to boxes.####.json"},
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
