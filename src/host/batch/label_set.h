// One COCO file for a whole job. Each frame's labels are first a file of their own, so that resuming and shards treat
// them like any other. Whichever run finds them all done joins them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/batch/output_pattern.h"
#include "host/batch/resume.h"
#include "host/io/stamp.h"
#include "host/record/labels.h"

namespace spindrift {

class LabelSet {
 public:
  // Where the frames' own files go, for a set with this name.
  static OutputPattern parts_of(const std::filesystem::path& file, const std::string& scene_name);

  // Throws InputError if `file` is a set that holds any frame besides `frames`.
  static void require_none_dropped(const std::filesystem::path& file, std::vector<int> frames);

  // `frames` are the whole job's, and not a shard's.
  LabelSet(std::filesystem::path file, FileSeries parts, std::vector<int> frames, Categories categories);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  // Whether the file is whole, and is of these very frames.
  [[nodiscard]] bool is_current() const;
  // Returns false, and writes nothing, if any frame is not done.
  [[nodiscard]] bool join() const;

 private:
  [[nodiscard]] Stamp stamp() const;

  std::filesystem::path file_;
  FileSeries parts_;
  std::vector<int> frames_;
  Categories categories_;
};

}  // namespace spindrift
