// For scripts/bench-peers: times llvmpipe on a scene's triangles and stock stb_image_write on its picture, in turn
// with our own raster stage so that a busy machine slows both alike. Usage: spindrift_time_peers SCENE THREADS
#include <stb_image_write.h>

#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/base/machine.h"
#include "host/batch/benchmark.h"
#include "host/batch/stopwatch.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/render/backend.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/stages/raster_stage.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "peers/llvmpipe.h"
#include "spindrift/backend_choice.h"
#include "support/meshes.h"
#include "support/scenes.h"

namespace spindrift {
namespace {

Json time_stock_stb(const Image& picture) {
  std::vector<double> times;
  int bytes = 0;
  for (int run = 0; run < 5; ++run) {
    const double before = cpu_seconds();
    stbi_write_png_to_func([](void* total, void* /*data*/, int size) { *static_cast<int*>(total) = size; }, &bytes,
                           picture.width, picture.height, 3, picture.pixels.data(), 0);
    times.push_back(1000 * (cpu_seconds() - before));
  }
  return {{"stb_cpu_ms", summarise(times).median}, {"stb_bytes", bytes}};
}

Json time_peers(const SceneDescription& scene) {
  const World world(scene);
  PassRenderer renderer(world, open_cpu_device());
  const Pass pass = whole_frame(scene, 1);
  Image picture = draw(renderer, pass);
  const TriangleList list = TriangleList::of_sea(world, pass, renderer);
  const Llvmpipe llvmpipe(list, Llvmpipe::Output::kFlatColour);
  llvmpipe.draw();  // compiles its shaders
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int run = 0; run < 15; ++run) {
    ours.push_back(renderer.render(pass, picture.pixels.data()).times.at(RasterStage::kName));
    const Stopwatch stopwatch;
    llvmpipe.draw();
    theirs.push_back(stopwatch.milliseconds());
  }
  Json result{{"triangles", list.triangles.size()},
              {"raster_ms", summarise(ours).median},
              {"llvmpipe", Llvmpipe::name()},
              {"llvmpipe_ms", summarise(theirs).median}};
  result.update(time_stock_stb(picture));
  return result;
}

}  // namespace
}  // namespace spindrift

int main(int argc, char** argv) try {
  using namespace spindrift;
  if (argc != 3) throw std::invalid_argument("usage: spindrift_time_peers SCENE THREADS");
  const int threads = std::stoi(argv[2]);
  // With none of its own, llvmpipe draws on the calling thread alone.
  setenv("LP_NUM_THREADS", threads == 1 ? "0" : argv[2], 1);
  print_json(std::cout,
             choose_backend(BackendChoice::kCpu, threads).run([&] { return time_peers(scene_with(argv[1])); }));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
