#include "host/batch/render_job.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/label_set.h"
#include "host/batch/output_pattern.h"
#include "host/batch/picture_writer.h"
#include "host/batch/pipeline.h"
#include "host/batch/progress.h"
#include "host/batch/resume.h"
#include "host/batch/video.h"
#include "host/frame/camera_clearance.h"
#include "host/frame/object_labels.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/png.h"
#include "host/io/stamp.h"
#include "host/record/frame_record.h"
#include "host/record/labels.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/scene/scene.h"
#include "host/scene/variations.h"
#include "host/sea/sea_state.h"
#include "host/world/world.h"
#include "kernels/film/output_image.h"
#include "kernels/film/view_mode.h"

namespace spindrift {
namespace {

std::vector<std::vector<std::string>> video_options_of(const SceneDescription& scene,
                                                       const RenderJob::Outputs& outputs) {
  std::vector<std::vector<std::string>> options(outputs.pictures.size());
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (const std::string& format = outputs.pictures[i].format(); is_video_format(format))
      options[i] = ffmpeg_options(format, scene, whole_frame(scene, 1, outputs.options.mode).layout);
  }
  return options;
}

}  // namespace

RenderJob::RenderJob(SceneDescription scene, const Variations* variations, Outputs outputs)
    : scene_(std::move(scene)),
      variations_(variations),
      outputs_(std::move(outputs)),
      video_options_(video_options_of(scene_, outputs_)),
      has_bands_(bands_of(scene_, 1, outputs_.options).size() > 1) {
  if (variations != nullptr) {
    check_rows();
    if (outputs_.labels) categories_ = Categories(variations->categories());
    return;
  }
  take_note_of(scene_);
  if (outputs_.labels) categories_ = Categories(scene_);
  if (outputs_.metadata) sea_state_ = sea_state(scene_);
}

void RenderJob::warn(const std::string& warning) {
  if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
}

void RenderJob::take_note_of(const SceneDescription& scene) {
  inputs_.add(scene.input_files);
  if (outputs_.labels || outputs_.metadata) std::ranges::copy(namesakes_.add(scene), std::back_inserter(warnings_));
}

void RenderJob::check_rows() {
  constexpr std::size_t kMostWarnings = 10;
  for (const std::string& warning : variations_->table().warnings()) warn(warning);
  if ((outputs_.options.passes & bit_of(Aov::kMotion)) != 0 && variations_->table().row_count() > 1)
    warn(
        "warning: under --vary, motion leads to the same row's scene a frame later, and not to the next row; for a "
        "camera or an object that moves through the set, use keyed values or camera.file");
  CameraClearance clearance;
  MemoryRanking ranking;
  std::size_t most_memory = 0;
  for (const int frame : variations_->frames()) {
    SceneDescription row = variations_->scene_of(frame);
    for (std::size_t i = 0; i < outputs_.pictures.size(); ++i) row_hashes_[frame].push_back(hash_of(row, i));
    has_bands_ = has_bands_ || bands_of(row, frame, outputs_.options).size() > 1;
    take_note_of(row);
    for (const std::string& diagnostic : row.diagnostics) {
      if (diagnostic.starts_with("warning") && warnings_.size() < kMostWarnings) warn(diagnostic);
    }
    std::size_t memory = 0;
    try {
      if (video_options_of(row, outputs_) != video_options_)
        throw InputError("frame {} differs from the first in size, rate or transparency, which a video can't", frame);
      clearance.require(row);
      memory = ranking.bytes_for(row, outputs_.options);
    } catch (const InputError& error) {
      throw InputError("{}: {}", variations_->table().location_of(frame), error.what());
    }
    if (memory <= most_memory) continue;
    most_memory = memory;
    scene_ = std::move(row);
  }
}

bool RenderJob::has_video() const {
  return std::ranges::any_of(outputs_.pictures, is_video_format, &OutputPattern::format);
}

std::uint64_t RenderJob::hash_of(const SceneDescription& scene, std::size_t output) const {
  return picture_hash(scene, {.mode = outputs_.options.mode,
                              .passes = outputs_.pictures[output].format() == ".exr" ? outputs_.options.passes : 0});
}

FileSeries RenderJob::series_of(const OutputPattern& pattern, std::size_t output) const {
  return {pattern, [this, output, common = hash_of(scene_, output)](int frame) -> std::optional<std::uint64_t> {
            if (variations_ == nullptr) return common;
            return row_hashes_.contains(frame) ? std::optional(row_hashes_.at(frame)[output]) : std::nullopt;
          }};
}

std::vector<FileSeries> RenderJob::files() const {
  std::vector<FileSeries> series;
  series.reserve(outputs_.pictures.size() + 2);
  for (const OutputPattern& pattern : outputs_.pictures) series.push_back(series_of(pattern, series.size()));
  // Metadata and labels have their picture's stamp, so only their contents tell them apart.
  if (outputs_.metadata) {
    series.emplace_back(series_of(*outputs_.metadata, 0)).fault_of =
        [](const std::filesystem::path& file) -> std::optional<std::string> {
      if (read_json_or_discard(file).contains("camera")) return std::nullopt;
      return "does not hold metadata";
    };
  }
  if (outputs_.labels) {
    series.emplace_back(series_of(*outputs_.labels, 0)).fault_of = [this](const std::filesystem::path& file) {
      return categories_.conflict_with(read_json_or_discard(file));
    };
  }
  return series;
}

std::optional<LabelSet> RenderJob::label_set(const std::vector<int>& frames) const {
  if (!outputs_.label_set) return std::nullopt;
  require_replaceable(*outputs_.label_set, inputs_);
  return LabelSet(*outputs_.label_set, series_of(*outputs_.labels, 0), frames, categories_);
}

Pipeline RenderJob::prepare(const std::vector<int>& frames, const Backend& backend) const {
  for (const FileSeries& series : files()) series.pattern.prepare(frames, inputs_);
  if (outputs_.label_set) prepare_to_write(*outputs_.label_set, inputs_);
  RenderOptions options = outputs_.options;
  options.may_be_compressed = backend.compresses_png() && !has_video();
  return {std::make_shared<World>(make_world_to_render(scene_, backend, options)), backend, options, frames.size()};
}

void RenderJob::write_metadata(const PictureBand& band, const std::string& stamp) const {
  Json document{{"stamp", stamp}, {"file", outputs_.pictures[0].path_of(band.frame).filename().string()}};
  document.update(frame_metadata(band.world, sea_state_ ? *sea_state_ : sea_state(band.world.scene),
                                 band.world.scene.instant(band.frame), band.report));
  if (variations_ != nullptr) {
    document["varied"] = Json::object();
    for (const auto& [key, cell] : variations_->table().cells_of(band.frame)) document["varied"][key] = cell;
  }
  write_file(outputs_.metadata->path_of(band.frame), json_text(document));
}

void RenderJob::write_labels(const PictureBand& band, const std::string& stamp, ObjectLabels& gathered) const {
  if (has_bands_) {
    if (band.is_first()) gathered = {};
    gathered.append(band.report.labels);
  }
  if (!band.is_last()) return;
  write_file(outputs_.labels->path_of(band.frame),
             json_text(coco_labels(band.world.scene, band.frame, has_bands_ ? gathered : band.report.labels,
                                   categories_, outputs_.pictures[0].path_of(band.frame).filename(), stamp)));
}

void RenderJob::run(Pipeline& pipeline, const std::vector<int>& frames, Progress& progress) const {
  const std::vector<OutputPattern>& patterns = outputs_.pictures;
  // Labels of an earlier job must not outlast its pictures.
  if (outputs_.label_set) std::filesystem::remove(*outputs_.label_set);
  std::map<std::size_t, VideoWriter> videos;
  std::map<std::size_t, PictureWriter> pictures;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (video_options_[i].empty()) {
      pictures.try_emplace(i, outputs_.options.mode == ViewMode::kBeauty ? Encoding::kSrgb : Encoding::kData);
      continue;
    }
    clear_partial_files(patterns[i], {frames.front()});
    videos.try_emplace(i, patterns[i].text(), video_options_[i], Stamp::of(hash_of(scene_, i), frames.front()).text());
  }
  Schedule schedule{frames, has_bands_ || !videos.empty()};
  if (variations_ != nullptr) schedule.scene_of = [&](int frame) { return variations_->scene_of(frame); };

  ObjectLabels gathered;
  pipeline.run(schedule, [&](const PictureBand& band) {
    const auto stamp = [&](std::size_t i) { return Stamp::of(hash_of(band.world.scene, i), band.frame).text(); };
    // First, so that whoever sees a picture appear finds its metadata.
    if (outputs_.metadata && band.is_last()) write_metadata(band, stamp(0));
    if (outputs_.labels) write_labels(band, stamp(0), gathered);
    Image cropped;
    for (auto& [i, video] : videos) video.add(band.in_eight_bits().without_overscan(cropped));
    for (auto& [i, writer] : pictures)
      writer.add(patterns[i].format() == ".exr" ? band : band.in_eight_bits(), patterns[i].path_of(band.frame),
                 stamp(i));
    if (band.is_last()) progress.advance();
  });
  for (auto& [i, video] : videos) video.finish();
}

}  // namespace spindrift
