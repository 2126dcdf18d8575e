#include "host/cli/render_outputs.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/label_set.h"
#include "host/batch/output_pattern.h"
#include "host/batch/render_job.h"
#include "host/batch/video.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"

namespace spindrift {
namespace {

// `formats` are those of pictures, a folder's first.
OutputPattern picture_pattern(const Invocation& invocation, const std::string& path, const SceneDescription& scene,
                              std::size_t frame_count, std::vector<std::string> formats) {
  formats.insert(formats.end(), kVideoFormats.begin(), kVideoFormats.end());
  if (!is_video_format(format_of(path))) return {path, scene.name, frame_count, formats};
  for (const char* option : {"skip-existing", "shard", "check"}) {
    if (invocation.has(option))
      throw InputError("--{} needs a file for each frame, and a video is written whole", option);
  }
  return OutputPattern::plain(path);
}

std::vector<OutputPattern> picture_patterns(const Invocation& invocation, const SceneDescription& scene,
                                            const std::vector<int>& frames) {
  constexpr std::size_t kMostOutputs = 16;
  std::vector<std::string> paths = invocation.all("output");
  if (paths.empty()) paths = {scene.output.path.value_or("out/")};
  if (paths.size() > kMostOutputs) throw InputError("--output is past the limit of {} outputs", kMostOutputs);
  // A folder takes the layers of --aov, unless another output does.
  std::vector<std::string> formats{".png", ".exr"};
  if (invocation.has("aov") && std::ranges::count(paths, ".exr", format_of) == 0) std::ranges::reverse(formats);
  std::vector<OutputPattern> patterns;
  for (const std::string& path : paths) {
    const OutputPattern pattern = picture_pattern(invocation, path, scene, frames.size(), formats);
    if (std::ranges::count(patterns, pattern.text(), &OutputPattern::text) > 0) continue;
    for (const OutputPattern& other : patterns) {
      if (pattern.collides_with(other, frames))
        throw InputError("the outputs \"{}\" and \"{}\" would write the same files", other.text(), pattern.text());
    }
    // Videos come last, since labels and metadata name the first output.
    const auto is_video = [](const OutputPattern& one) { return is_video_format(one.format()); };
    patterns.insert(is_video(pattern) ? patterns.end() : std::ranges::find_if(patterns, is_video), pattern);
  }
  return patterns;
}

void add_records(const Invocation& invocation, const SceneDescription& scene, const std::vector<int>& frames,
                 RenderJob::Outputs& outputs) {
  if (const auto path = invocation.last("metadata"))
    outputs.metadata = OutputPattern(*path, scene.name, frames.size(), {".json"});
  const auto path = invocation.last("labels");
  if (!path) return;
  const OutputPattern named(*path, scene.name, 1, {".json"});
  if (named.is_plain() && !invocation.has("check")) LabelSet::require_none_dropped(*path, frames);
  if (named.is_plain() && frames.size() > 1) outputs.label_set = *path;
  outputs.labels = outputs.label_set ? LabelSet::parts_of(*path, scene.name) : named;
  if (outputs.metadata &&
      (named.collides_with(*outputs.metadata, frames) || outputs.labels->collides_with(*outputs.metadata, frames)))
    throw InputError("--labels and --metadata would write the same files");
}

}  // namespace

RenderJob::Outputs render_outputs(const Invocation& invocation, const SceneDescription& scene,
                                  const std::vector<int>& frames) {
  RenderJob::Outputs outputs{picture_patterns(invocation, scene, frames), {}, {}, {}, {}};
  add_records(invocation, scene, frames, outputs);
  RenderOptions& options = outputs.options;
  options.wants_labels = outputs.labels.has_value();
  options.wants_kinematics = outputs.metadata.has_value();
  options.mode = static_cast<ViewMode>(choice_of(invocation, "view", {kViewModeNames.begin(), kViewModeNames.end()}));
  for (const int pass : choices_of(invocation, "aov", {kAovNames.begin(), kAovNames.end()}))
    options.passes |= bit_of(static_cast<Aov>(pass));
  for (const OutputPattern& pattern : outputs.pictures)
    (pattern.format() == ".exr" ? options.is_linear : options.wants_display) = true;
  if (!options.is_linear && options.passes != 0)
    throw InputError("--aov adds layers to EXR files; end the output in .exr, or use --view");
  if (options.is_linear && options.mode != ViewMode::kBeauty)
    throw InputError("--view makes eight-bit pictures; for data in an EXR file, use --aov");
  if (options.is_linear) options.passes |= bit_of(Aov::kDepth);
  return outputs;
}

}  // namespace spindrift
