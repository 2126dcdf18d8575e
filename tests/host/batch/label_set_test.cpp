#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "host/io/files.h"
#include "host/io/json.h"
#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class LabelSets : public InFolder {
 protected:
  static Outcome label(const Words& words = {}) {
    return run_small("render", "buoy", Words{"-f", "1-5", "--backend=cpu", "--labels", "set.json"} + words);
  }

  static std::vector<int> frames_in_set() {
    std::vector<int> frames;
    const Json set = Json::parse(contents("set.json"));
    for (const Json& image : set["images"]) frames.push_back(image["id"]);
    return frames;
  }
};

TEST_F(LabelSets, HoldWhatEachFramesOwnFileWould) {
  ASSERT_EQ(label().status, 0);
  ASSERT_EQ(run_small("render", "buoy", {"-f", "4", "--backend=cpu", "--labels", "one.json"}).status, 0);
  const Json set = Json::parse(contents("set.json"));
  const Json one = Json::parse(contents("one.json"));

  EXPECT_THAT(frames_in_set(), ElementsAre(1, 2, 3, 4, 5));
  ASSERT_EQ(set["annotations"].size(), 5U);
  EXPECT_EQ(set["annotations"][3], one["annotations"][0]);
  EXPECT_EQ(set["images"][3], one["images"][0]);
  EXPECT_EQ(set["categories"], one["categories"]);
  EXPECT_FALSE(std::filesystem::exists("one.frames"));
}

TEST_F(LabelSets, AreTheSameFromShardsOrAResume) {
  label();
  const std::string whole = contents("set.json");
  for (const char* path : {"out", "set.frames", "set.json"}) std::filesystem::remove_all(path);

  EXPECT_THAT(label({"--shard", "1/2"}).log, HasSubstr("The last shard to finish will write set.json"));
  EXPECT_FALSE(std::filesystem::exists("set.json"));
  label({"--shard", "0/2"});
  EXPECT_EQ(contents("set.json"), whole);
  EXPECT_EQ(label({"--check"}).status, 0);

  write_file("set.json", whole.substr(0, whole.size() / 2));
  const Outcome check = label({"--check"});
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, HasSubstr("Missing set.json"));
  EXPECT_THAT(label({"--skip-existing"}).log, HasSubstr("Found 5 of 5"));
  EXPECT_EQ(contents("set.json"), whole);

  std::filesystem::resize_file("set.frames/buoy.0002.json", 300);
  EXPECT_EQ(label({"-f", "1-7", "--check"}).out, "Missing 3 of 7 frames: 2,6-7\n");
  label({"-f", "1-7", "--skip-existing"});
  EXPECT_THAT(frames_in_set(), ElementsAre(1, 2, 3, 4, 5, 6, 7));
  EXPECT_EQ(label({"--check"}).status, 1);
}

TEST_F(LabelSets, AreNotReplacedByFewerFrames) {
  label();
  for (const char* frames : {"6-9", "3"}) {
    const Outcome later = label({"-f", frames});
    EXPECT_EQ(later.status, 2);
    EXPECT_THAT(later.log, HasSubstr("frame 1, which this job would drop"));
  }
  EXPECT_THAT(frames_in_set(), ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(LabelSets, NamePicturesBeforeAVideo) {
  ASSERT_EQ(label({"-o", "a.mp4", "-o", "a/"}).status, 0);
  EXPECT_EQ(Json::parse(contents("set.json"))["images"][0]["file_name"], "buoy.0001.png");
}

TEST_F(LabelSets, NeverMixTwoScenesNorReplaceAnInput) {
  label();
  label({"--set", "sea.seed=2", "--shard", "0/2"});
  EXPECT_FALSE(std::filesystem::exists("set.json"));

  write_file("set.json", "wind.speed\n3\n4\n5\n6\n7\n");
  EXPECT_EQ(label({"--vary", "set.json"}).status, 2);
  EXPECT_THAT(contents("set.json"), HasSubstr("wind.speed"));
  EXPECT_THAT(label({"--metadata", "set.frames/"}).log, HasSubstr("the same files"));
}

}  // namespace
}  // namespace spindrift
