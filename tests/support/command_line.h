// Tests of the program as users run it, each in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "host/base/errors.h"
#include "host/cli/cli.h"
#include "host/io/files.h"

namespace spindrift {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Words = std::vector<std::string>;

struct Outcome {
  int status;
  std::string out;
  std::string log;
};

class InFolder : public testing::Test {
 protected:
  InFolder() { std::filesystem::current_path(folder_.path()); }
  ~InFolder() override { std::filesystem::current_path(before_); }

  static Outcome run(const Words& words) {
    std::ostringstream out;
    std::ostringstream log;
    const int status = run_cli(words, {out, log});
    return {status, out.str(), log.str()};
  }

  // With a tiny picture and sea, unless `words` say otherwise.
  static Outcome run_small(const std::string& command, const std::string& scene, const Words& words = {}) {
    Words all{command, scene, "-s", "64x36", "--set", "sea.resolution=32"};
    all.insert(all.end(), words.begin(), words.end());
    return run(all);
  }

  static std::string contents(const std::filesystem::path& path) { return read_file(path, 1 << 30); }

  // Hidden ones too.
  static std::set<std::string> files_in(const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
    }
    return names;
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  TemporaryFolder folder_;
};

// The message of the InputError that `work` throws.
template <class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace spindrift
