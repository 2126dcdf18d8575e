#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/base/angles.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/threads.h"
#include "host/io/chart.h"
#include "host/io/files.h"
#include "host/io/json.h"
#include "host/io/ndbc.h"
#include "host/record/frame_record.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/scene/scene.h"
#include "host/sea/bands.h"
#include "host/sea/sea.h"
#include "host/sea/sea_state.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

Json info_json(const SceneDescription& scene, const SeaState& state, const JobCost& cost) {
  Json systems = Json::object();
  Json warnings = state.warnings;
  for (std::size_t i = 0; i < scene.waves.size(); ++i) {
    Json& entry = systems[scene.waves[i].name] = to_json(state.systems[i]);
    const auto* spectral = std::get_if<SpectralWaves>(&scene.waves[i].shape);
    if (const auto* record = spectral != nullptr ? std::get_if<BuoyRecord>(&spectral->shape) : nullptr) {
      entry["record"] = utc_text(record->time);
      for (const std::string& warning : record->warnings) warnings.push_back(warning);
    }
  }
  for (const FocusedWave& wave : scene.focused_waves)
    systems[wave.name] = {{"crest", wave.crest}, {"time", wave.time}, {"position", {wave.position.x, wave.position.y}}};
  Json cascades = Json::array();
  for (const Band& band : plan_bands(scene))
    cascades.push_back({{"tile_size", band.tile},
                        {"longest_wave", std::min(kTurn / band.lowest, band.tile)},
                        {"shortest_wave", kTurn / band.highest}});
  return {{"scene", scene.name},
          {"sea", to_json(state, scene)},
          {"waves", systems},
          {"resolution", scene.sea.resolution},
          {"cascades", cascades},
          {"job",
           {{"width", scene.output.width},
            {"height", scene.output.height},
            {"frames", scene.output.frames.size()},
            {"triangles", cost.triangles},
            {"memory_bytes", cost.memory_bytes},
            {"gpu_memory_bytes", cost.gpu_memory_bytes},
            {"disk_bytes", cost.disk_bytes}}},
          {"warnings", warnings}};
}

std::string to_text(const WaveState& waves) {
  if (!waves.peak_period) return "flat";
  return fmt::format("{:.2f} m at {:.1f} s from {:.0f} (at the peak, from {:.0f})", waves.significant_height,
                     *waves.peak_period, *waves.mean_from, *waves.peak_from);
}

std::string info_text(const SceneDescription& scene, const SeaState& state, const JobCost& cost) {
  std::string text = fmt::format("Sea        {}\n", to_text(state.total));
  for (const WaveState& system : state.systems) text += fmt::format("  {:<8} {}\n", system.name, to_text(system));
  for (const FocusedWave& wave : scene.focused_waves)
    text += fmt::format("  {:<8} a crest of {:g} m at {:g} s\n", wave.name, wave.crest, wave.time);
  if (scene.sea_tracks)
    text += fmt::format("Keyed      this is the sea of frame {}; choose another with --frames\n",
                        scene.output.frames.front());
  text += fmt::format("Wind       {:g} m/s from {:g}, Beaufort force {}\nSlope      {:.4f} mean square\n",
                      scene.wind.speed, scene.wind.from, state.beaufort, state.mean_square_slope);
  for (const Band& band : plan_bands(scene)) {
    text += fmt::format("Cascade    {:g} m in {} points: waves of {:.4g} to {:.4g} m\n", band.tile,
                        scene.sea.resolution, kTurn / band.highest, std::min(kTurn / band.lowest, band.tile));
  }
  text += fmt::format("Job        {} at {}x{}, about {} triangles each\n", counted(scene.output.frames.size(), "frame"),
                      scene.output.width, scene.output.height, cost.triangles);
  text += fmt::format(
      "Memory     about {} MB{}\nDisk       about {} MB as PNG\n", cost.memory_bytes / 1'000'000 + 1,
      cost.gpu_memory_bytes > 0 ? fmt::format(", and {} MB on the GPU", cost.gpu_memory_bytes / 1'000'000) : "",
      cost.disk_bytes / 1'000'000 + 1);
  for (const std::string& warning : state.warnings) text += fmt::format("Warning    {}\n", warning);
  return text;
}

// Gerstner waves have no density, so they are marks on the rose.
std::string spectrum_svg(const SceneDescription& scene, const SeaState& state) {
  const std::vector<Spectrum> spectra = make_spectra(scene);
  double highest = 0.1;  // Hz
  for (const WaveState& system : state.systems)
    highest = std::max(highest, std::ceil(25 / system.peak_period.value_or(100)) / 10);
  std::vector<Line> lines;
  for (const Spectrum& spectrum : spectra) {
    lines.push_back({spectrum.name, {}});
    for (int i = 1; i <= 250; ++i)
      lines.back().points.push_back({highest * i / 250, kTurn * spectrum.density(kTurn * highest * i / 250)});
  }
  std::vector<Vec2d> marks;
  for (const Trochoid& wave : make_trochoids(scene)) marks.push_back(wave.direction * (-1 / wave.period));
  Chart chart(fmt::format("{}: {}", scene.name, to_text(state.total)));
  chart.add_lines("Spectrum", {"frequency, Hz"}, {"variance, m²/Hz"}, lines);
  chart.add_polar_plot("Where waves come from, over 30 dB", highest, "Hz", marks, [&](double hertz, double bearing) {
    double sum = 0;
    for (const Spectrum& spectrum : spectra)
      sum += spectrum.density(kTurn * hertz) * spectrum.spreading(kTurn * hertz, radians(bearing));
    return sum;
  });
  return chart.svg();
}

int run_info(const Invocation& invocation) {
  const SceneDescription whole = scene_of(invocation);
  const SceneDescription scene = whole.at(whole.instant(whole.output.frames.front()).time);
  const Backend backend = backend_of(invocation);
  const std::optional<std::filesystem::path> plot = plot_path(invocation, scene);
  const SeaState state = sea_state(scene);
  const JobCost cost = run_on(backend, [&] { return estimate_cost(whole, backend); });
  invocation.console.out << (invocation.has("json") ? json_text(info_json(scene, state, cost))
                                                    : info_text(scene, state, cost));
  if (plot) write_file(*plot, spectrum_svg(scene, state));
  return kDone;
}

}  // namespace

Command info_command() {
  return {"info",
          "SCENE",
          1,
          1,
          "Describe the sea and the cost of the job, without rendering",
          {kSetOption,
           kFramesOption,
           kSizeOption,
           {"plot", "FILE.svg", "Plot the directional spectrum"},
           kBackendOption,
           kDeviceOption,
           kThreadsOption,
           kJsonOption},
          run_info,
          "lower sea.resolution, or use lighter input files"};
}

}  // namespace spindrift
