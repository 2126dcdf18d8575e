#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstddef>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/threads.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/scene/scene.h"
#include "host/simulation/prober.h"
#include "host/simulation/water_sampler.h"
#include "host/world/world.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

std::vector<Vec2d> probe_points(const Invocation& invocation) {
  std::vector<Vec2d> points;
  for (const std::string& text : invocation.all("at")) {
    const std::vector<double> numbers = numbers_of("at", "X,Z", text);
    points.push_back({numbers[0], numbers[1]});
  }
  for (const std::string& text : invocation.all("grid")) {
    const std::vector<double> numbers = numbers_of("grid", "X,Z,SIZE,N", text);
    if (numbers[2] <= 0) throw InputError("--grid needs a SIZE above 0, not \"{:.60}\"", text);
    const int side = grid_side("grid", numbers[3]);
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i)
        points.push_back({numbers[0] + i * numbers[2] / side, numbers[1] + j * numbers[2] / side});
    }
  }
  return points.empty() ? std::vector<Vec2d>{{0, 0}} : points;
}

int run_probe(const Invocation& invocation) {
  SceneDescription scene = scene_of(invocation);
  const std::vector<Vec2d> points = probe_points(invocation);
  const Backend backend = backend_of(invocation);
  invocation.console.log << fmt::format("Probing {} on {}\n", scene.name, describe(backend));
  std::ostream& out = invocation.console.out;
  run_on(backend, [&] {
    const World world = make_world_to_probe(std::move(scene), backend,
                                            {points.size() * WaterSampler::kBytesPerPoint, "ask for fewer points"});
    Prober prober(world, backend.open());
    out << "frame,time,x,z,height,normal_x,normal_y,normal_z,velocity_x,velocity_y,velocity_z,foam\n";
    for (const int frame : world.scene.output.frames) {
      if (!out) return;
      const double time = world.scene.instant(frame).time;
      prober.go_to(time);
      const std::vector<WaterSample> samples = prober.sample(points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const auto& [displacement, normal, velocity, foam, is_dry] = samples[i];
        const std::array values{displacement.y, normal.x, normal.y, normal.z, velocity.x, velocity.y, velocity.z, foam};
        out << fmt::format(
            "{},{},{},{},{}\n", frame, time, points[i].x, points[i].y,
            is_dry ? std::string(values.size() - 1, ',') : fmt::format("{:.6f}", fmt::join(values, ",")));
      }
    }
  });
  return kDone;
}

}  // namespace

Command probe_command() {
  return {"probe",
          "SCENE",
          1,
          1,
          "Print the surface at given points and times, as CSV",
          {kSetOption,
           kFramesOption,
           {"at", "X,Z", "A point, in metres east and south; repeatable (default: 0,0)", true},
           {"grid", "X,Z,SIZE,N", "N by N points, from X,Z over a square of SIZE metres; repeatable", true},
           kBackendOption,
           kDeviceOption,
           kThreadsOption},
          run_probe,
          "ask for fewer points, or lower sea.resolution"};
}

}  // namespace spindrift
