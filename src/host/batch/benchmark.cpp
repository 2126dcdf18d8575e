#include "host/batch/benchmark.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/base/machine.h"
#include "host/batch/output_pattern.h"
#include "host/batch/picture_writer.h"
#include "host/batch/pipeline.h"
#include "host/batch/stopwatch.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/io/input_files.h"
#include "host/io/png.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/render/stage_list.h"
#include "host/scene/scene.h"
#include "host/stages/encode_stage.h"
#include "host/world/world.h"
#include "kernels/math/functions.h"

namespace spindrift {
namespace {

void measure_rendering(const SceneDescription& scene, Pipeline& pipeline, Measurement& result) {
  std::vector<double> totals;
  std::vector<double> triangles;
  std::map<std::string_view, std::vector<double>> stages;
  for (const int frame : scene.output.frames) {
    const Stopwatch stopwatch;
    const PassReport report = pipeline.draw_alone(frame, {});
    totals.push_back(stopwatch.milliseconds());
    triangles.push_back(static_cast<double>(report.triangles));
    for (const auto& [name, milliseconds] : report.times) stages[name].push_back(milliseconds);
  }
  result.render = summarise(totals);
  result.triangles = summarise(triangles).median;
  stages.erase(EncodeStage::kName);  // it is measured with the files
  for (const StageType& type : stage_types()) {
    if (const auto times = stages.extract(type.name))
      result.stages.push_back({std::string(type.name), summarise(times.mapped())});
  }
}

void measure_files(const SceneDescription& scene, Pipeline& pipeline, const OutputPattern& pattern,
                   Measurement& result) {
  std::mutex mutex;
  std::vector<double> encodes;
  const Stopwatch stopwatch;
  const double cpu_before = cpu_seconds();
  PictureWriter writer(Encoding::kSrgb);
  pipeline.run({scene.output.frames, bands_of(scene, 1, {}).size() > 1}, [&](const PictureBand& band) {
    const Stopwatch encoding;
    writer.add(band, pattern.path_of(band.frame), {});
    const std::scoped_lock lock(mutex);
    if (band.is_last()) encodes.push_back(band.report.times.at(EncodeStage::kName) + encoding.milliseconds());
  });

  const auto count = static_cast<double>(scene.output.frames.size());
  result.frames_per_second = count / stopwatch.seconds();
  result.cpu_ms_per_frame = 1000 * (cpu_seconds() - cpu_before) / count;
  result.stages.push_back({std::string(EncodeStage::kName), summarise(encodes)});
  for (const int frame : scene.output.frames)
    result.bytes_per_frame += static_cast<double>(std::filesystem::file_size(pattern.path_of(frame))) / count;
}

}  // namespace

Timing summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const auto quantile = [&](double share) {
    const double rank = share * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return mix(samples[below], samples[std::min(below + 1, samples.size() - 1)], rank - std::floor(rank));
  };
  return {quantile(0.5), quantile(0.95)};
}

Measurement measure(SceneDescription scene, const Backend& backend, const std::filesystem::path& folder) {
  const OutputPattern pattern((folder / "").string(), scene.name, scene.output.frames.size());
  pattern.prepare(scene.output.frames, InputFiles(scene.input_files));

  const Stopwatch setup;
  const RenderOptions options{.may_be_compressed = backend.compresses_png()};
  const auto world = std::make_shared<const World>(make_world_to_render(std::move(scene), backend, options));
  const SceneDescription::Output& output = world->scene.output;
  Pipeline pipeline(world, backend, options, output.frames.size());
  Measurement result;
  result.setup_ms = setup.milliseconds();
  result.width = output.width;
  result.height = output.height;
  result.resolution = world->ocean.sea->resolution;
  result.cascades = world->ocean.sea->cascades.size();
  result.frames = output.frames.size();

  for (int i = 0; i < kWarmUpFrames * pipeline.renderer_count(); ++i)
    pipeline.draw_alone(output.frames.front(), options, i / kWarmUpFrames);
  measure_rendering(world->scene, pipeline, result);
  measure_files(world->scene, pipeline, pattern, result);
  result.peak_memory_bytes = peak_memory();
  return result;
}

}  // namespace spindrift
