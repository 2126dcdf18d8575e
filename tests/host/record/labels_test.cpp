#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>

#include "host/io/files.h"
#include "host/io/json.h"
#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class Classes : public InFolder {
 protected:
  static Outcome label(const std::string& table, const Words& words = {}) {
    write_file("rows.csv", table);
    return run_small("render", "classic",
                     Words{"--set", "camera={position=[0,2,0],look_at=[0,0,-9]}", "--set",
                           "objects.a={position=[0,0,-9],scale=2}", "--vary", "rows.csv", "--labels", "out/#.json"} +
                         words);
  }

  // Of the frame's objects, by their classes' names.
  static std::map<std::string, int> ids_in(int frame) {
    const Json labels = Json::parse(contents(fmt::format("out/{}.json", frame)));
    std::map<std::string, int> ids;
    for (const Json& box : labels["annotations"]) {
      for (const Json& category : labels["categories"]) {
        if (category["id"] == box["category_id"]) ids[category["name"]] = category["id"];
      }
    }
    return ids;
  }
};

TEST_F(Classes, KeepTheNumberOfTheirFirstRowThroughShardsResumesAndAddedRows) {
  using testing::Pair;
  const std::string table = "objects.a.category,wind.speed\nswimmer,\nboat,99\nraft,\nswimmer,\n";
  // A shard that sees only a late row, in a table that has a bad one.
  ASSERT_EQ(label(table, {"-f", "3-4", "--shard", "0/2"}).status, 0);
  EXPECT_THAT(ids_in(3), ElementsAre(Pair("raft", 3)));
  ASSERT_EQ(label(table + "anchor,\n", {"-f", "1,3-5", "--skip-existing"}).status, 0);
  EXPECT_THAT(ids_in(1), ElementsAre(Pair("swimmer", 1)));
  EXPECT_THAT(ids_in(4), ElementsAre(Pair("swimmer", 1)));
  EXPECT_THAT(ids_in(5), ElementsAre(Pair("anchor", 4)));

  // Row 2 has no files yet, but a change to it would renumber the rafts.
  const Outcome changed = label("objects.a.category\nswimmer\nswimmer\nraft\n", {"--skip-existing"});
  EXPECT_EQ(changed.status, 2);
  EXPECT_THAT(changed.log, HasSubstr("has another class than \"raft\" as number 2"));
}

TEST_F(Classes, OfDifferentMeshesWithOneNameAreNotMergedInSilence) {
  for (const std::string folder : {"ferry", "marker"}) {
    std::filesystem::create_directory(folder);
    write_file(folder + "/scene.obj", fmt::format("v 0 0 0\nv {} 0 0\nv 0 1 0\nf 1 2 3\n", folder.size()));
  }
  const char* warning = "different meshes are named \"scene\"";
  EXPECT_THAT(label("objects.a.mesh\nferry/scene.obj\nmarker/scene.obj\n").log, HasSubstr(warning));
  EXPECT_THAT(label("objects.a.mesh,objects.b.mesh\nferry/scene.obj,marker/scene.obj\n").log, HasSubstr(warning));
  EXPECT_THAT(label("objects.a.mesh\nferry/scene.obj\n./ferry/scene.obj\n").log, Not(HasSubstr(warning)));
  EXPECT_THAT(label("objects.a.mesh,objects.a.category\nferry/scene.obj,scene\nmarker/scene.obj,scene\n").log,
              Not(HasSubstr(warning)));
}

}  // namespace
}  // namespace spindrift
