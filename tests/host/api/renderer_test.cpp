#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <future>
#include <latch>
#include <stop_token>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "spindrift/spindrift.h"
#include "support/command_line.h"
#include "support/programs.h"

namespace spindrift {
namespace {

class Library : public InFolder {
 protected:
  static Scene small(const std::string& name, const Overrides& more = {}) {
    return Scene::load(name, {{"output.width", "64"}, {"output.height", "36"}, {"sea.resolution", "32"}}).with(more);
  }

  static Renderer on_cpu(const Scene& scene) { return Renderer(scene, {.backend = BackendChoice::kCpu}); }

  static std::vector<std::uint8_t> pixels(const Frame& frame) { return {frame.rgb().begin(), frame.rgb().end()}; }

  template <class Work>
  static std::string scene_error(const Work& work) {
    try {
      work();
    } catch (const SceneError& error) {
      return error.what();
    }
    return "accepted";
  }
};

TEST_F(Library, GivesThePixelsAndTheFileOfTheProgram) {
  for (const char* name : {"whitecaps", "boat"}) {
    ASSERT_EQ(run_small("render", name, {"-f", "12", "--set", "wind.speed=14", "--backend=cpu", "-o", "a.png"}).status,
              0);
    const Frame frame = on_cpu(small(name, {{"wind.speed", "14"}})).render(12);
    frame.save("new folder/b.png");

    EXPECT_EQ(std::tuple(frame.number(), frame.width(), frame.height()), std::tuple(12, 64, 36));
    EXPECT_TRUE(pixels(frame) == read_image("a.png").pixels);
    EXPECT_THAT(frame.alpha(), IsEmpty());
    EXPECT_TRUE(contents("new folder/b.png") == contents("a.png"));
  }
}

TEST_F(Library, GivesAlphaApartFromColour) {
  run_small("render", "open-sea", {"-f", "3", "--set", "render.transparent=true", "--backend=cpu", "-o", "a.png"});
  const Image expected = read_image("a.png");
  const Frame frame = on_cpu(small("open-sea", {{"render.transparent", "true"}})).render(3);

  ASSERT_EQ(frame.alpha().size(), 64U * 36);
  ASSERT_EQ(frame.rgb().size(), 3U * 64 * 36);
  for (std::size_t i = 0; i < expected.pixels.size(); ++i)
    ASSERT_EQ(i % 4 == 3 ? frame.alpha()[i / 4] : frame.rgb()[i / 4 * 3 + i % 4], expected.pixels[i]) << i;
  frame.save("b.png");
  EXPECT_TRUE(contents("b.png") == contents("a.png"));
}

TEST_F(Library, JoinsTheBandsOfALargePicture) {
  const Words keys{"--set", "camera.pitch=-30", "--set", "render.triangle_size=64"};
  ASSERT_EQ(
      run_small("render", "classic", keys + Words{"-s", "8200x1030", "-f", "1", "--backend=cpu", "-o", "a.png"}).status,
      0);
  const Scene scene = small(
      "classic", {{"camera.pitch", "-30"}, {"render.triangle_size", "64"}, {"output", "{width=8200,height=1030}"}});
  EXPECT_TRUE(pixels(on_cpu(scene).render(1)) == read_image("a.png").pixels);
}

TEST_F(Library, MakesTheSameSceneFromTextAFileOrOverrides) {
  const std::string text =
      "extends = 'sunset'\noutput = { width = 64, height = 36, frames = '4-6', fps = 25 }\nsea.resolution = 32";
  write_file("shot.toml", text);
  const Scene typed = Scene::from_toml(text);

  EXPECT_TRUE(pixels(on_cpu(typed).render(5)) == pixels(on_cpu(Scene::load("shot.toml")).render(5)));
  EXPECT_TRUE(pixels(on_cpu(typed).render(5)) == pixels(on_cpu(small("sunset", {{"output.fps", "25"}})).render(5)));
  EXPECT_THAT(std::vector(typed.frames().begin(), typed.frames().end()), ElementsAre(4, 5, 6));
  EXPECT_EQ(typed.fps(), 25);
  EXPECT_EQ(typed.with({{"output.width", "99"}}).width(), 99);
  EXPECT_EQ(typed.width(), 64);
}

TEST_F(Library, TwoRenderersWorkAtOnce) {
  const std::array scenes{small("boat"), small("storm")};
  const auto film = [&](int which, int threads) {
    Renderer renderer(scenes[which], {.backend = BackendChoice::kCpu, .threads = threads});
    std::vector<std::vector<std::uint8_t>> frames;
    for (int number = 1; number <= 20; ++number) frames.push_back(pixels(renderer.render(number)));
    return frames;
  };
  auto first = std::async(std::launch::async, film, 0, 1);
  auto second = std::async(std::launch::async, film, 1, 2);
  const auto together = std::pair(first.get(), second.get());
  EXPECT_TRUE(together == std::pair(film(0, 2), film(1, 1)));
}

TEST_F(Library, MemoryStaysFlatWhileAllWorkersAreBusy) {
  const auto resident_bytes = [] {
    long size = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
  };
  Renderer renderer = on_cpu(small("calm"));
  const std::vector<double> places(100, 1.0);
  const auto probe = [&](int frame) { renderer.probe(Step{frame}, places, places, false); };
  probe(0);

  tbb::task_arena elsewhere;
  tbb::task_group waiters;
  std::latch finished(1);
  elsewhere.execute([&] {
    for (int i = 0; i < elsewhere.max_concurrency(); ++i) waiters.run([&] { finished.wait(); });
  });
  const long before = resident_bytes();
  for (int frame = 1; frame <= 2000; ++frame) probe(frame);
  EXPECT_LT(resident_bytes() - before, 4 << 20);  // an arena for each call would take 17 MB
  finished.count_down();
  elsewhere.execute([&] { waiters.wait(); });
}

TEST_F(Library, AStopAbandonsOneFrameOfOneRenderer) {
  Renderer stopped = on_cpu(small("whitecaps"));
  Renderer other = on_cpu(small("whitecaps"));
  const std::stop_source source;
  source.request_stop();

  EXPECT_THROW(stopped.render(2, source.get_token()), Cancelled);
  EXPECT_TRUE(pixels(other.render(2)) == pixels(stopped.render(2)));
}

TEST_F(Library, ThrowsTheProgramsMessagesAndPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const std::string unknown = scene_error([] { Scene::load("open-sea", {{"wind.sped", "3"}}); });
  const Scene odd = small("open-sea", {{"objects.a", "{mesh='box',scale=5000}"}});
  const Frame frame = Renderer(small("calm"), {.backend = BackendChoice::kCpu, .threads = 64}).render(1);
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");

  EXPECT_THAT(unknown, HasSubstr("the nearest is speed"));
  EXPECT_THAT(run({"info", "open-sea", "--set", "wind.sped=3"}).log, HasSubstr(unknown));
  EXPECT_FALSE(odd.messages().empty());
  EXPECT_THAT(scene_error([] { Scene::from_toml("\n[wind"); }), HasSubstr(":2"));
  EXPECT_THAT(scene_error([&] { frame.save("a.jpg"); }), HasSubstr(".png"));
  EXPECT_THAT(scene_error([] { Renderer(small("calm"), {.threads = 0}); }), HasSubstr("from 1 to 1024"));
  EXPECT_THROW(Renderer(small("calm"), {.backend = BackendChoice::kCuda, .gpu = 99}), DeviceError);
  EXPECT_THAT(files_in("."), IsEmpty());
}

// The tests of the Python package try the rest of a step.
TEST_F(Library, AFrameHoldsOnlyWhatWasAskedFor) {
  Renderer renderer = on_cpu(small("buoy"));
  const Frame plain = renderer.render(1);
  const Frame full = renderer.render({.time = 0, .set = {{"camera.fov", "34"}}}, {.aovs = {"id"}, .labels = true});

  EXPECT_TRUE(pixels(plain) == pixels(full));
  EXPECT_EQ(full.aov("id").size() * 3, full.linear().size());
  EXPECT_THAT(full.labels(), HasSubstr("\"mark\""));
  EXPECT_THAT(scene_error([&] { std::ignore = full.aov("foam"); }), HasSubstr("without foam"));
  EXPECT_THAT(scene_error([&] { std::ignore = full.metadata(); }), HasSubstr("without metadata"));
  EXPECT_THAT(scene_error([&] { std::ignore = plain.labels(); }), HasSubstr("without labels"));
  EXPECT_THAT(scene_error([&] { plain.save("a.exr"); }), HasSubstr("without linear light"));
  EXPECT_THAT(scene_error([&] { renderer.probe({}, std::array{1.0}, {}); }), HasSubstr("1 values of x, but 0"));
}

TEST_F(Library, GoesOnAfterARefusal) {
  const Scene scene = small("beach", {{"time.speed", "1000"}});
  Renderer renderer = on_cpu(scene);
  const Frame before = renderer.render(1);

  EXPECT_THAT(scene_error([&] {
                renderer.set_scene(scene.with({{"camera.position", "[0,-90,0]"}}));
              }),
              HasSubstr("inside the ground"));
  EXPECT_THAT(scene_error([&] { renderer.render(2'000'000'000); }), HasSubstr("past the limit"));
  EXPECT_TRUE(pixels(renderer.render(1)) == pixels(before));
}

}  // namespace
}  // namespace spindrift
