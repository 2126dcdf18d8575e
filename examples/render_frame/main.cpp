// Renders one frame of a built-in scene in a stronger wind, as this command does:
//
//     spindrift render whitecaps --set wind.speed=14 --size 960x540 --frames 12 --output sea.png
#include <spindrift/spindrift.h>

#include <exception>
#include <iostream>

int main() try {
  const spindrift::Scene scene =
      spindrift::Scene::load("whitecaps", {{"wind.speed", "14"}, {"output.width", "960"}, {"output.height", "540"}});
  spindrift::Renderer renderer(scene);
  const spindrift::Frame frame = renderer.render(12);
  frame.save("sea.png");
  std::cout << "Rendered " << frame.width() << 'x' << frame.height() << " on " << renderer.backend() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
