#include "host/batch/bake.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iterator>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/batch/interrupt.h"
#include "host/batch/output_pattern.h"
#include "host/batch/progress.h"
#include "host/batch/resume.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/long_job.h"
#include "host/cli/threads.h"
#include "host/io/files.h"
#include "host/io/input_files.h"
#include "host/io/json.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/scene/scene.h"
#include "host/scene/scene_objects.h"
#include "host/sea/sea.h"
#include "host/simulation/prober.h"
#include "host/world/ocean.h"
#include "host/world/world.h"

namespace spindrift {
namespace {

std::optional<MeshPatch> mesh_patch(const Invocation& invocation, const SceneDescription& scene) {
  const std::optional<std::string> text = invocation.last("mesh");
  for (const char* option : {"center", "follow"}) {
    if (!text && invocation.has(option)) throw InputError("--{} places a mesh: add --mesh SIZE,N", option);
  }
  if (!text) return std::nullopt;
  const std::vector<double> numbers = numbers_of("mesh", "SIZE,N", *text);
  if (numbers[0] <= 0) throw InputError("--mesh needs a SIZE above 0, not \"{:.60}\"", *text);
  MeshPatch patch{numbers[0], grid_side("mesh", numbers[1])};
  const std::vector<double> centre = numbers_of("center", "X,Z", invocation.last("center").value_or("0,0"));
  patch.centre = {centre[0], centre[1]};
  if (!invocation.has("follow")) return patch;
  std::vector<std::string> names(scene.objects.size());
  std::ranges::transform(scene.objects, names.begin(), &SceneObject::name);
  if (names.empty()) throw InputError("--follow takes the name of an object, and the scene has none");
  patch.followed_object = choice_of(invocation, "follow", names);
  return patch;
}

BakeJob bake_job(const Invocation& invocation, const SceneDescription& scene) {
  BakeJob job{{},
              mesh_patch(invocation, scene),
              {invocation.last("output").value_or("out/"),
               scene.name,
               scene.output.frames.size(),
               {".exr", ".obj", ".gltf", ".glb"}}};
  if (!job.patch && job.pattern.format() != ".exr")
    throw InputError("\"{}\" names a mesh: add --mesh SIZE,N", job.pattern.text());
  const std::vector<std::string> names(kBakedMapNames.begin(), kBakedMapNames.end());
  const std::vector<int> chosen = choices_of(invocation, "maps", names);
  for (int map = 0; map < std::ssize(names); ++map) {
    if (chosen.empty() ? !job.patch : std::ranges::count(chosen, map) > 0)
      job.maps.push_back(static_cast<BakedMap>(map));
  }
  return job;
}

void check_maps(const Ocean& ocean, std::ostream& log) {
  const Sea& sea = *ocean.sea;
  if (sea.keyed)
    throw InputError("tiles can't be baked while the wind, the waves or the foam are keyed; --mesh bakes any sea");
  if (ocean.focused) log << "warning: a focused wave does not tile, so the maps leave it out\n";
  if (sea.cascades.empty())
    throw InputError("the scene has no spectral waves, so it has no tiles to bake; --mesh bakes any sea");
  if (!sea.trochoids.empty() || sea.mask || ocean.coast)
    log << "warning: Gerstner waves, sea.mask and a seabed don't tile, so the maps leave them out\n";
}

void bake_frames(const Invocation& invocation, const BakeJob& job, const World& world, const std::vector<int>& frames,
                 const Backend& backend) {
  const Console& console = invocation.console;
  console.log << fmt::format("Baking {} of {} on {}\n", counted(frames.size(), "frame"), world.scene.name,
                             describe(backend));
  Prober prober(world, backend.open());
  const DeferredInterrupts interrupts;
  Progress progress(console.log, console.log_is_terminal, frames.size());
  try {
    if (!job.maps.empty()) write_file(job.pattern.beside(".json"), json_text(job.description(world)));
    for (const int frame : frames) {
      DeferredInterrupts::throw_if_pending();
      job.bake(world, prober, frame);
      progress.advance();
    }
  } catch (const std::exception&) {
    throw Unfinished(invocation);
  }
}

int run_bake(const Invocation& invocation) {
  SceneDescription scene = scene_of(invocation);
  const BakeJob job = bake_job(invocation, scene);
  const std::vector<int> own = own_frames(invocation, scene.output.frames);
  const Backend backend = backend_of(invocation);
  const std::filesystem::path description = job.pattern.beside(".json");
  const Console& console = invocation.console;
  const World world = run_on(backend, [&] {
    return make_world_to_probe(std::move(scene), backend, {job.mesh_bytes(), "lower the N of --mesh"});
  });
  if (!job.maps.empty()) check_maps(world.ocean, console.log);
  if (!job.maps.empty() && job.patch && world.ocean.sea->hides_tiles)
    console.log
        << "warning: the mesh hides its tiles as a render does, so it matches the maps only with sea.repeat = true\n";
  const std::vector<FileSeries> files = job.files(world);
  if (invocation.has("check")) return report_missing(invocation, files, own);

  const std::vector<int> frames = frames_to_make(invocation, files, own);
  const InputFiles inputs(world.scene.input_files);
  for (const FileSeries& series : files) series.pattern.prepare(frames, inputs);
  if (!job.maps.empty()) prepare_to_write(description, inputs);
  if (invocation.has("skip-existing")) clear_partial_files(OutputPattern::plain(description), {1});
  run_on(backend, [&] { bake_frames(invocation, job, world, frames, backend); });
  if (invocation.has("quiet")) return kDone;
  if (!job.maps.empty()) console.out << fmt::format("Wrote the maps that {} lists\n", description.string());
  if (job.patch) console.out << fmt::format("Wrote the mesh to {}\n", job.mesh_files().text());
  return kDone;
}

}  // namespace

Command bake_command() {
  return {"bake",
          "SCENE",
          1,
          1,
          "Write tileable maps, or a patch of sea as a mesh",
          {kSetOption,
           kFramesOption,
           {"o,output", "PATH", "A folder, or a pattern that ends in .exr, .obj, .gltf or .glb"},
           {"maps", "LIST", "Of displacement, normal, foam and velocity (default: all, unless --mesh is given)", true},
           {"mesh", "SIZE,N", "A square of SIZE metres, in N by N cells"},
           {"center", "X,Z", "Of that square (default: the origin)"},
           {"follow", "NAME", "An object that the square moves with"},
           kSkipExistingOption,
           kShardOption,
           kCheckOption,
           kBackendOption,
           kDeviceOption,
           kThreadsOption},
          run_bake,
          "lower the N of --mesh, or sea.resolution"};
}

}  // namespace spindrift
