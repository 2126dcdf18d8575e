#include "host/batch/video.h"

#include <ImfStandardAttributes.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "host/compare/picture_difference.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"
#include "kernels/math/vector.h"
#include "support/command_line.h"
#include "support/exr_file.h"
#include "support/programs.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

class Video : public InFolder {
 protected:
  ~Video() override { setenv("PATH", path_.c_str(), 1); }

  static Outcome render(const Words& words) { return run_small("render", "classic", Words{"-f", "1-12"} + words); }

  static void use_as_ffmpeg(const std::string& script) {
    write_file("ffmpeg", "#!/bin/sh\n" + script);
    std::filesystem::permissions("ffmpeg", std::filesystem::perms::owner_all);
    setenv("PATH", (std::filesystem::current_path().string() + ":/bin").c_str(), 1);
  }

 private:
  std::string path_ = std::getenv("PATH");
};

TEST_F(Video, EachCodecHasItsFramesInOrderAtTheirRateWithTheirColours) {
  const Words scene{"-s",    "128x72",       "--set", "output.fps=24000/1001",
                    "--set", "time.speed=8", "--set", "output.quality=100"};
  render(scene + Words{"-o", "frames/#.png"});
  const std::vector<std::array<std::string, 3>> cases{
      {"a.MP4", "", "h264"}, {"b.mov", "h265", "hevc"}, {"c.webm", "", "vp9"}, {"d.mov", "", "prores"}};
  for (const auto& [file, key, codec] : cases) {
    SCOPED_TRACE(codec);
    ASSERT_EQ(
        render(scene + Words{"-o", file} + (key.empty() ? Words{} : Words{"--set", "output.codec=" + key})).status, 0);
    const Json stream = Json::parse(
        output_of({"ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", file}))["streams"][0];
    EXPECT_EQ(stream["codec_name"], codec);
    EXPECT_EQ(stream["nb_read_frames"], "12");
    EXPECT_EQ(stream["r_frame_rate"], "24000/1001");
    EXPECT_EQ(stream["color_space"], "bt709");
    EXPECT_EQ(stream["color_primaries"], "bt709");
    EXPECT_EQ(stream["color_transfer"], "iec61966-2-1");
    output_of({"ffmpeg", "-v", "error", "-y", "-i", file, "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt",
               "rgb24", "%d.png"});
    for (int frame = 1; frame <= 12; ++frame) {
      const std::string name = fmt::format("{}.png", frame);
      EXPECT_GT(measure_difference(read_image(name), read_image("frames/" + name)).psnr, 36) << frame;
    }
  }
}

TEST_F(Video, KeepsAlphaAndOddSizesWhereTheCodecCanAndOtherwiseSaysSo) {
  EXPECT_EQ(render({"-s", "65x37", "--set", "render.transparent=true", "-o", "a.mov"}).status, 0);
  output_of({"ffmpeg", "-v", "error", "-i", "a.mov", "-frames:v", "1", "-pix_fmt", "rgba", "a.png"});
  const Image picture = read_image("a.png");
  EXPECT_EQ(picture.pixels[3], 0);
  EXPECT_EQ(picture.pixels.back(), 255);
  EXPECT_THAT(render({"-s", "65x36", "-o", "a.mp4"}).log, HasSubstr("even width"));
  EXPECT_THAT(render({"--set", "render.transparent=true", "-o", "a.mp4"}).log, HasSubstr("has no alpha"));
  EXPECT_THAT(render({"--set", "output.codec=prores", "-o", "a.webm"}).log, HasSubstr("goes in .mov"));
  EXPECT_THAT(render({"--shard", "0/2", "-o", "a.mp4"}).log, HasSubstr("a video is written whole"));
}

TEST_F(Video, AnFfmpegThatIsMissingOrDiesIsReportedAndTheOldFileIsSpared) {
  write_file("a.mp4", "old");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"echo no encoder >&2; exit 3", "ffmpeg stopped early, with status 3: no encoder"},
      {"head -c 9000 >/dev/null; kill -9 $$", "ffmpeg died of a signal"},
      {"cat >/dev/null; exit 1", "with status 1"},
      {"cat >/dev/null", "without writing"}};
  for (const auto& [script, message] : cases) {
    use_as_ffmpeg(script);
    const Outcome outcome = render({"-o", "a.mp4", "-f", "1-100"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.log, HasSubstr(message));
  }
  setenv("PATH", "nowhere", 1);
  EXPECT_THAT(render({"-o", "a.mp4"}).log, HasSubstr("ffmpeg is not on the PATH"));
  EXPECT_THAT(files_in("."), ElementsAre("a.mp4", "ffmpeg"));
  EXPECT_EQ(contents("a.mp4"), "old");
}

TEST_F(Video, AnInterruptEndsAnFfmpegThatHangs) {
  use_as_ffmpeg("kill -INT $PPID; sleep 1000");
  EXPECT_EQ(render({"-o", "a.mp4", "-f", "1-1000"}).status, 128 + SIGINT);
  EXPECT_THAT(files_in("."), ElementsAre("ffmpeg"));
}

TEST_F(Video, AwkwardNamesWorkForItAndForEveryOtherOutput) {
  const std::string name = "-it's \"$(a)\" b:c 100% 海";
  const std::string stem = name + "/" + name;
  for (const char* ending : {".#.png", ".#.exr", " #%d.mp4"})
    EXPECT_EQ(render({"-f", "1", "-o", stem + ending, "--metadata", stem + ".#.json"}).status, 0);
  EXPECT_THAT(files_in(name), ElementsAre(name + " #%d.mp4", name + ".1.exr", name + ".1.json", name + ".1.png"));
  EXPECT_EQ(Json::parse(contents(stem + ".1.json"))["file"], name + " #%d.mp4");
}

TEST_F(Video, HasTheSameExactRateAsAnExr) {
  const std::vector<std::array<std::string, 2>> rates{
      {"23.976", "24000/1001"}, {"29.97", "30000/1001"}, {"12.5", "25/2"}};
  const auto exr_rate = [](const std::string& fps) {
    render({"-f", "1", "--set", "output.fps=" + fps, "-o", "a.exr"});
    const Imf::Rational rate = Imf::framesPerSecond(ExrFile("a.exr").header);
    return fmt::format("{}/{}", rate.n, rate.d);
  };
  for (const auto& [typed, exact] : rates) {
    render({"--set", "output.fps=" + typed, "-o", "a.mp4"});
    EXPECT_EQ(output_of({"ffprobe", "-v", "error", "-show_entries", "stream=r_frame_rate", "-of", "csv=p=0", "a.mp4"}),
              exact + "\n");
    EXPECT_EQ(exr_rate(typed), exact);
  }
  EXPECT_EQ(exr_rate("100000.123456"), "800001/8");
}

// Blue rises by 8 levels a pixel across a tile, and red down it, so the chroma that is stored says where it was taken.
TEST_F(Video, SitesItsChromaWhereItsTagSays) {
  constexpr int kSide = 32;
  Image ramps(kSide, kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    ramps.pixels[3 * i] = i / kSide * 8;
    ramps.pixels[3 * i + 2] = i % kSide * 8;
  }
  const SceneDescription scene = scene_with("classic", {"output={width=32,height=32,quality=100}"});
  for (const std::string name : {"a.mp4", "a.webm", "a.mov"}) {
    VideoWriter video(name, ffmpeg_options(format_of(name), scene, {PixelFormat::kRgb}), "");
    video.add(ramps.pixels);
    video.finish();
    const bool has_all_rows = name == "a.mov";
    const std::string planes = output_of(
        {"ffmpeg", "-v", "error", "-i", name, "-pix_fmt", has_all_rows ? "yuv422p" : "yuv420p", "-f", "rawvideo", "-"});
    const int rows = has_all_rows ? kSide : kSide / 2;
    Vec2d offset{};
    int count = 0;
    for (int y = rows / 4; y < 3 * rows / 4; ++y) {
      for (int x = 4; x < 12; ++x, ++count) {
        const auto chroma = [&](int plane) {
          return (static_cast<unsigned char>(planes[kSide * kSide + (plane * rows + y) * kSide / 2 + x]) - 128) *
                 255.0 / 224;
        };
        // Rec. 709's matrix, solved for red and blue with no green.
        const double green_less_luma = -0.1873 * chroma(0) - 0.4681 * chroma(1);
        const Vec2d place{(1.8556 * chroma(0) - green_less_luma) / 8, (1.5748 * chroma(1) - green_less_luma) / 8};
        offset = offset + place - Vec2d{2.0 * x, has_all_rows ? y : 2.0 * y};
      }
    }
    EXPECT_NEAR(offset.x / count, 0, 0.1) << name;
    EXPECT_NEAR(offset.y / count, has_all_rows ? 0 : 0.5, 0.1) << name;
  }
  EXPECT_EQ(output_of({"ffprobe", "-v", "error", "-show_entries", "stream=chroma_location", "-of", "csv=p=0", "a.mp4"}),
            "left\n");
}

}  // namespace
}  // namespace spindrift
