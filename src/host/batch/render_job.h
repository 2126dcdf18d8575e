// All that `render` does once its command line is read: from scenes to pictures, a video and metadata.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/batch/label_set.h"
#include "host/batch/output_pattern.h"
#include "host/batch/pipeline.h"
#include "host/batch/progress.h"
#include "host/batch/resume.h"
#include "host/frame/object_labels.h"
#include "host/frame/pass.h"
#include "host/io/input_files.h"
#include "host/record/labels.h"
#include "host/render/backend.h"
#include "host/scene/scene.h"
#include "host/scene/variations.h"
#include "host/sea/sea_state.h"

namespace spindrift {

class RenderJob {
 public:
  struct Outputs {
    std::vector<OutputPattern> pictures;  // or the one file of a video; metadata and labels are of the first
    std::optional<OutputPattern> metadata, labels;
    std::optional<std::filesystem::path> label_set;  // into which those labels are joined
    RenderOptions options;
  };

  // `variations` may be null; otherwise `scene` is that of its first frame, and every row is checked now. Call it
  // within Backend::run. Throws InputError.
  RenderJob(SceneDescription scene, const Variations* variations, Outputs outputs);

  [[nodiscard]] bool has_video() const;
  [[nodiscard]] const Outputs& outputs() const { return outputs_; }
  // Besides the diagnostics of a lone scene. Of a data set's rows, only the first few.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] std::vector<FileSeries> files() const;
  // `frames` are the whole job's. It must not outlive the job.
  [[nodiscard]] std::optional<LabelSet> label_set(const std::vector<int>& frames) const;

  // Call both within Backend::run. The first throws InputError if the job can't be done.
  Pipeline prepare(const std::vector<int>& frames, const Backend& backend) const;
  void run(Pipeline& pipeline, const std::vector<int>& frames, Progress& progress) const;

 private:
  void check_rows();
  void take_note_of(const SceneDescription& scene);
  void warn(const std::string& warning);
  // For the stamps of the output with this number. They are the same as if it were the only one.
  [[nodiscard]] std::uint64_t hash_of(const SceneDescription& scene, std::size_t output) const;
  [[nodiscard]] FileSeries series_of(const OutputPattern& pattern, std::size_t output) const;
  void write_metadata(const PictureBand& band, const std::string& stamp) const;
  // `gathered` holds the labels so far of a frame that comes in bands.
  void write_labels(const PictureBand& band, const std::string& stamp, ObjectLabels& gathered) const;

  SceneDescription scene_;  // of those that vary, the one that needs most memory
  const Variations* variations_;
  Outputs outputs_;
  std::vector<std::vector<std::string>> video_options_;  // for each output; empty for pictures
  bool has_bands_;
  std::map<int, std::vector<std::uint64_t>> row_hashes_;  // for each output
  std::vector<std::string> warnings_;
  InputFiles inputs_;
  Categories categories_;  // if labels are wanted
  NamesakeMeshes namesakes_;
  std::optional<SeaState> sea_state_;  // if it is wanted, and the same for all
};

}  // namespace spindrift
