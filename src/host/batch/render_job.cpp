#include "host/batch/render_job.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/frame_record.h"
#include "host/batch/labels.h"
#include "host/batch/picture_writer.h"
#include "host/batch/pipeline.h"
#include "host/batch/progress.h"
#include "host/batch/resume.h"
#include "host/batch/video.h"
#include "host/frame/camera_clearance.h"
#include "host/frame/object_boxes.h"
#include "host/frame/pass.h"
#include "host/io/files.h"
#include "host/io/json.h"
#include "host/io/png.h"
#include "host/io/stamp.h"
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

std::optional<std::vector<std::string>> video_options_of(const SceneDescription& scene,
                                                         const RenderJob::Outputs& outputs) {
  const std::string& format = outputs.pictures.format();
  if (std::ranges::count(kVideoFormats, format) == 0) return std::nullopt;
  return ffmpeg_options(format, scene, whole_frame(scene, 1, outputs.options.mode).layout);
}

// A discarded value, which contains nothing, if it is not JSON.
Json json_in(const std::filesystem::path& file) { return Json::parse(read_file(file, 1 << 30), nullptr, false); }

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
  if ((outputs_.options.passes & 1 << static_cast<int>(DataPass::kMotion)) != 0 && variations_->table().row_count() > 1)
    warn(
        "warning: under --vary, motion leads to the same row's scene a frame later, and not to the next row; for a "
        "camera "
        "or an object that moves through the set, use keyed values or camera.file");
  CameraClearance clearance;
  MemoryRanking ranking;
  std::size_t most_memory = 0;
  for (const int frame : variations_->frames()) {
    SceneDescription row = variations_->scene_of(frame);
    row_hashes_[frame] = hash_of(row);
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

std::vector<FileSeries> RenderJob::files() const {
  const auto hash = [this, common = hash_of(scene_)](int frame) -> std::optional<std::uint64_t> {
    if (variations_ == nullptr) return common;
    return row_hashes_.contains(frame) ? std::optional(row_hashes_.at(frame)) : std::nullopt;
  };
  std::vector<FileSeries> series{{outputs_.pictures, hash}};
  // Metadata and labels have their picture's stamp, so only their contents tell them apart.
  if (outputs_.metadata) {
    series.push_back({*outputs_.metadata, hash, [](const std::filesystem::path& file) -> std::optional<std::string> {
                        if (json_in(file).contains("camera")) return std::nullopt;
                        return "does not hold metadata";
                      }});
  }
  if (outputs_.labels) {
    series.push_back({*outputs_.labels, hash,
                      [this](const std::filesystem::path& file) { return categories_.conflict_with(json_in(file)); }});
  }
  return series;
}

Pipeline RenderJob::prepare(const std::vector<int>& frames, const Backend& backend) const {
  for (const FileSeries& series : files()) series.pattern.prepare(frames, inputs_);
  RenderOptions options = outputs_.options;
  options.may_be_compressed = backend.compresses_png() && !is_video();
  return {std::make_shared<World>(make_world_to_render(scene_, backend, options)), backend, options, frames.size()};
}

void RenderJob::write_metadata(const PictureBand& band, const std::string& stamp) const {
  Json document{{"stamp", stamp}, {"file", outputs_.pictures.path_of(band.frame).filename().string()}};
  document.update(
      frame_metadata(band.world, sea_state_ ? *sea_state_ : sea_state(band.world.scene), band.frame, band.report));
  if (variations_ != nullptr) {
    document["varied"] = Json::object();
    for (const auto& [key, cell] : variations_->table().cells_of(band.frame)) document["varied"][key] = cell;
  }
  write_file(outputs_.metadata->path_of(band.frame), json_text(document));
}

void RenderJob::write_labels(const PictureBand& band, const std::string& stamp, ObjectBoxes& gathered) const {
  if (has_bands_) {
    if (band.is_first()) gathered = {};
    for (const auto& [object, box] : band.report.boxes.by_object()) gathered.add(object, box);
  }
  if (!band.is_last()) return;
  write_file(outputs_.labels->path_of(band.frame),
             json_text(coco_labels(band.world.scene, band.frame, has_bands_ ? gathered : band.report.boxes, categories_,
                                   outputs_.pictures.path_of(band.frame).filename(), stamp)));
}

void RenderJob::run(Pipeline& pipeline, const std::vector<int>& frames, Progress& progress) const {
  std::optional<VideoWriter> video;
  if (is_video()) {
    clear_partial_files(outputs_.pictures, {frames.front()});
    video.emplace(outputs_.pictures.text(), *video_options_, Stamp::of(hash_of(scene_), frames.front()).text());
  }
  PictureWriter pictures(outputs_.options.mode == ViewMode::kBeauty ? Encoding::kSrgb : Encoding::kData);
  Schedule schedule{frames, has_bands_ || is_video()};
  if (variations_ != nullptr) schedule.scene_of = [&](int frame) { return variations_->scene_of(frame); };

  ObjectBoxes gathered;
  pipeline.run(schedule, [&](const PictureBand& band) {
    const std::string stamp = Stamp::of(hash_of(band.world.scene), band.frame).text();
    // First, so that whoever sees a picture appear finds its metadata.
    if (outputs_.metadata && band.is_last()) write_metadata(band, stamp);
    if (outputs_.labels) write_labels(band, stamp, gathered);
    if (video) {
      video->add(band.bytes);
    } else {
      pictures.add(band, outputs_.pictures.path_of(band.frame), stamp);
    }
    if (band.is_last()) progress.advance();
  });
  if (video) video->finish();
}

}  // namespace spindrift
