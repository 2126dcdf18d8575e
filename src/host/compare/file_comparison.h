// Compares two image files, or two folders of frames.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/compare/picture_difference.h"

namespace spindrift {

struct FileComparison {
  std::string name;
  std::optional<PictureDifference> difference;
  std::string problem;             // why there is none: a frame is missing, unreadable or of another size
  std::string worst_channel = {};  // of EXR files that differ

  [[nodiscard]] bool passes(double least_psnr) const { return difference && difference->psnr >= least_psnr; }
};

struct FileComparisonOptions {
  std::optional<std::vector<int>> frames;          // in folders, only files whose names end in these numbers
  std::optional<std::filesystem::path> heat_maps;  // the folder to save them in
};

// Frames of folders are paired by name. Throws InputError.
std::vector<FileComparison> compare_files(const std::filesystem::path& a, const std::filesystem::path& b,
                                          const FileComparisonOptions& options);

}  // namespace spindrift
