#include "host/batch/video.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/interrupt.h"
#include "host/io/frame_rate.h"
#include "host/scene/keys.h"
#include "host/scene/scene.h"
#include "kernels/film/output_image.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

struct Codec {
  std::string_view formats;
  bool takes_odd_sizes;
  std::string_view opaque_pixels, clear_pixels;  // the second is empty if it has no alpha
  std::string options;
};

Codec codec_named(const std::string& name, double quality, bool has_alpha) {
  const auto rate_factor = [&](double worst, double best) { return std::lround(mix(worst, best, quality / 100)); };
  if (name == "h264")
    return {".mp4 .mov", false, "yuv420p", "", fmt::format("-c:v libx264 -crf {}", rate_factor(40, 10))};
  if (name == "h265") {
    return {".mp4 .mov", false, "yuv420p", "",
            fmt::format("-c:v libx265 -crf {} -tag:v hvc1 -x265-params log-level=error", rate_factor(42, 12))};
  }
  if (name == "vp9")
    return {".webm .mp4", true, "yuv420p", "yuva420p",
            fmt::format("-c:v libvpx-vp9 -crf {} -b:v 0 -row-mt 1 -cpu-used 3", rate_factor(55, 12))};
  // Profiles 0 to 3 are Proxy, LT, 422 and HQ, and 4 is 4444.
  return {".mov", true, "yuv422p10le", "yuva444p10le",
          fmt::format("-c:v prores_ks -vendor apl0 -profile:v {}",
                      has_alpha ? 4 : std::min(static_cast<int>(quality / 20), 3))};
}

std::vector<std::string> with_output(std::vector<std::string> options, const std::filesystem::path& path,
                                     const std::string& comment) {
  // The prefix keeps a name with a colon or a leading dash from meaning anything else.
  options.insert(options.end(), {"-metadata", "comment=" + comment, "-y", "file:" + path.string()});
  return options;
}

}  // namespace

std::vector<std::string> ffmpeg_options(const std::string& format, const SceneDescription& scene,
                                        const PixelLayout& layout) {
  const SceneDescription::Output& output = scene.output;
  const std::string name = output.codec.value_or(format == ".mp4" ? "h264" : format == ".webm" ? "vp9" : "prores");
  const bool has_alpha = layout.format == PixelFormat::kRgba;
  const Codec codec = codec_named(name, output.quality, has_alpha);
  if (!has_word(codec.formats, format))
    throw InputError("output.codec \"{}\" goes in {}, not in {}", name, fmt::join(split_words(codec.formats), " or "),
                     format);
  if (has_alpha && (codec.clear_pixels.empty() || format == ".mp4"))
    throw InputError("render.transparent or a holdout needs vp9 in .webm or prores in .mov; {} in {} has no alpha",
                     name, format);
  if (!codec.takes_odd_sizes && (output.width % 2 != 0 || output.height % 2 != 0))
    throw InputError("{} needs an even width and height, not {}x{}; vp9 and prores take any", name, output.width,
                     output.height);

  // Players assume that chroma is sited with the left pixel of each pair, and between two rows in 4:2:0. The positions
  // are in 256ths of a pixel. ffmpeg would otherwise centre it.
  const std::string_view pixels = has_alpha ? codec.clear_pixels : codec.opaque_pixels;
  const std::string_view siting = pixels.find("420") != std::string_view::npos   ? ":out_h_chr_pos=0:out_v_chr_pos=128"
                                  : pixels.find("422") != std::string_view::npos ? ":out_h_chr_pos=0"
                                                                                 : "";
  const FrameRate rate = exact_frame_rate(output.fps);
  // The pixels are sRGB: Rec. 709's primaries, with the curve of IEC 61966-2-1.
  const std::string line = fmt::format(
      "ffmpeg -hide_banner -nostdin -loglevel error -xerror "
      "-f rawvideo -pixel_format {} -video_size {}x{} -framerate {}/{} -i pipe:0 "
      "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp+full_chroma_int{},"
      "format={},setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
      "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -chroma_sample_location left "
      "{} {}-f {}",
      has_alpha ? "rgba" : "rgb24", output.width, output.height, rate.frames, rate.seconds, siting, pixels,
      codec.options, format == ".webm" ? "" : "-movflags +faststart+write_colr ", format.substr(1));
  const std::vector<std::string_view> words = split_words(line);
  return {words.begin(), words.end()};
}

VideoWriter::VideoWriter(const std::filesystem::path& path, std::vector<std::string> options,
                         const std::string& comment)
    : file_(path),
      ffmpeg_(with_output(std::move(options), file_.path(), comment), "ffmpeg", DeferredInterrupts::throw_if_pending) {}

void VideoWriter::finish() {
  ffmpeg_.finish();
  if (std::filesystem::is_empty(file_.path())) throw std::runtime_error("ffmpeg ended without writing the video");
  file_.commit();
}

}  // namespace spindrift
