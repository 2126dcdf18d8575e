#include "host/cli/bench_report.h"

#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "host/batch/benchmark.h"
#include "host/cli/common_options.h"
#include "host/io/chart.h"
#include "host/io/json.h"

namespace spindrift {
namespace {

double per_second(double count, const Measurement& m) { return count * 1000 / m.render.median; }
double pixel_count(const Measurement& m) { return static_cast<double>(m.width) * m.height; }

Json to_json(const Measurement& m) {
  Json medians;
  Json tails;
  for (const StageTiming& stage : m.stages) {
    medians[stage.name] = stage.timing.median;
    tails[stage.name] = stage.timing.p95;
  }
  return {{"width", m.width},
          {"height", m.height},
          {"resolution", m.resolution},
          {"cascades", m.cascades},
          {"frames", m.frames},
          {"triangles", std::lround(m.triangles)},
          {"setup_ms", m.setup_ms},
          {"render_ms", m.render.median},
          {"render_p95_ms", m.render.p95},
          {"triangles_per_second", per_second(m.triangles, m)},
          {"pixels_per_second", per_second(pixel_count(m), m)},
          {"stages", medians},
          {"stages_p95", tails},
          {"frames_per_second", m.frames_per_second},
          {"cpu_ms_per_frame", m.cpu_ms_per_frame},
          {"bytes_per_frame", std::lround(m.bytes_per_frame)}};
}

std::string to_text(const Measurement& m) {
  std::string text = fmt::format("{}x{}, {} of {}x{}, {:.0f} triangles, {}; set-up {:.0f} ms\n\n  {:<10}{:>12}{:>12}\n",
                                 m.width, m.height, counted(m.cascades, "cascade"), m.resolution, m.resolution,
                                 m.triangles, counted(m.frames, "frame"), m.setup_ms, "stage", "median ms", "95% ms");
  for (const StageTiming& stage : m.stages)
    text += fmt::format("  {:<10}{:>12.3f}{:>12.3f}\n", stage.name, stage.timing.median, stage.timing.p95);
  return text + fmt::format(
                    "\nRendering alone  {:.3f} ms a frame (95%: {:.3f}), {:.1f} million triangles and {:.1f} million "
                    "pixels a second\n"
                    "Files on disk    {:.2f} frames a second, {:.1f} ms of CPU and {:.2f} MB a frame\n"
                    "Peak memory      {} MB\n",
                    m.render.median, m.render.p95, per_second(m.triangles, m) / 1e6,
                    per_second(pixel_count(m), m) / 1e6, m.frames_per_second, m.cpu_ms_per_frame,
                    m.bytes_per_frame / 1e6, m.peak_memory_bytes / 1'000'000);
}

Json to_json(const std::vector<SweepPoint>& sweep) {
  Json rows = Json::array();
  for (const SweepPoint& point : sweep) {
    rows.push_back(point.measurement ? to_json(*point.measurement)
                                     : Json{{"skipped", point.label}, {"reason", point.problem}});
  }
  return rows;
}

std::string to_text(std::string_view title, const std::vector<SweepPoint>& sweep, const Measurement& model) {
  if (sweep.empty()) return {};
  std::string text = fmt::format("\n{}, median ms\n  {:<11}", title, "");
  for (const StageTiming& stage : model.stages) text += fmt::format("{:>10}", stage.name);
  text += fmt::format("{:>11}{:>10}\n", "rendering", "files/s");
  for (const SweepPoint& point : sweep) {
    text += fmt::format("  {:<11}", point.label);
    if (!point.measurement) {
      text += fmt::format("skipped: {}\n", point.problem);
      continue;
    }
    for (const StageTiming& stage : point.measurement->stages) text += fmt::format("{:>10.2f}", stage.timing.median);
    text += fmt::format("{:>11.2f}{:>10.2f}\n", point.measurement->render.median, point.measurement->frames_per_second);
  }
  return text;
}

std::vector<Line> stage_lines(const std::vector<SweepPoint>& sweep, double (*position)(const Measurement&)) {
  std::vector<Line> lines;
  for (const SweepPoint& point : sweep) {
    if (!point.measurement) continue;
    const std::vector<StageTiming>& stages = point.measurement->stages;
    lines.resize(stages.size());
    for (std::size_t i = 0; i < stages.size(); ++i) {
      constexpr double kLeastShown = 0.01;  // ms: a stage that takes less did nothing, and would stretch the axis
      lines[i].name = stages[i].name;
      if (stages[i].timing.median >= kLeastShown)
        lines[i].points.push_back({position(*point.measurement), stages[i].timing.median});
    }
  }
  return lines;
}

}  // namespace

std::string BenchReport::text() const {
  return fmt::format("{} on {}\n{}{}{}", scene, describe(backend), to_text(measurement),
                     to_text("By picture size", sizes, measurement),
                     to_text("By FFT size, with one cascade", resolutions, measurement));
}

std::string BenchReport::json() const {
  Json document{
      {"scene", scene}, {"backend", backend.name()}, {"device", backend.hardware()}, {"threads", backend.threads}};
  document["encoder"] = backend.compresses_png() ? "cuda" : "cpu";
  document.update(to_json(measurement));
  document["peak_memory_bytes"] = measurement.peak_memory_bytes;
  if (!sizes.empty()) document["size_sweep"] = to_json(sizes);
  if (!resolutions.empty()) document["resolution_sweep"] = to_json(resolutions);
  return json_text(document);
}

std::string BenchReport::svg() const {
  Chart chart(fmt::format("{} on {}, {}", scene, backend.hardware(), counted(backend.threads, "thread")));
  std::vector<Bar> bars;
  bars.reserve(measurement.stages.size());
  for (const StageTiming& stage : measurement.stages)
    bars.push_back({stage.name, stage.timing.median, stage.timing.p95});
  chart.add_bars(
      fmt::format("{}x{}: median ms, with a line to the 95th percentile", measurement.width, measurement.height), bars);
  const Axis time{"median ms", true};
  if (!sizes.empty()) {
    chart.add_lines("By picture size", {"million pixels", true}, time,
                    stage_lines(sizes, [](const Measurement& m) { return pixel_count(m) / 1e6; }));
  }
  if (!resolutions.empty()) {
    chart.add_lines("By FFT size, with one cascade", {"points a side", true}, time,
                    stage_lines(resolutions, [](const Measurement& m) { return static_cast<double>(m.resolution); }));
  }
  return chart.svg();
}

}  // namespace spindrift
