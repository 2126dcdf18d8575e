// The names of a job's files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/io/input_files.h"

namespace spindrift {

class OutputPattern {
 public:
  // `path` holds #### or %04d in its file name, or is a folder, or names the one file of a single frame.
  // `formats` are the extensions allowed, the first being a folder's. Throws InputError.
  OutputPattern(const std::string& path, const std::string& scene_name, std::size_t frame_count,
                const std::vector<std::string>& formats = {".png"});

  // One file, whatever its name holds.
  static OutputPattern plain(const std::filesystem::path& path);

  [[nodiscard]] bool is_plain() const { return digits_ == 0; }
  // The extension, in lower case.
  [[nodiscard]] const std::string& format() const { return format_; }
  // With `tag` before the frame number, and another extension.
  [[nodiscard]] OutputPattern variant(const std::string& tag, const std::string& format) const;
  // One file for the whole job, named like its frames.
  [[nodiscard]] std::filesystem::path beside(const std::string& extension) const;

  [[nodiscard]] std::filesystem::path path_of(int frame) const;
  // The frame whose file has this name, if any. A plain name is `only_frame`'s.
  [[nodiscard]] std::optional<int> frame_of(const std::string& file_name, int only_frame) const;
  // With #### for the number.
  [[nodiscard]] std::string text() const { return prefix_ + std::string(digits_, '#') + suffix_; }

  // Makes the folder, and checks that these frames' files can be written and replace no input. Throws InputError.
  void prepare(std::span<const int> frames, const InputFiles& inputs) const;
  // Whether one of these frames has the same file here as one of them has in `other`.
  [[nodiscard]] bool collides_with(const OutputPattern& other, std::vector<int> frames) const;

 private:
  OutputPattern() = default;

  std::string prefix_;
  std::size_t digits_ = 0;  // none in a plain file name
  std::string suffix_;
  std::string format_;
};

}  // namespace spindrift
