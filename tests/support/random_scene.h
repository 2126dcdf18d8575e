// Seeded scenes that mix every feature, as keys over `open-sea`.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "host/scene/keys.h"
#include "kernels/math/vector.h"
#include "support/scenes.h"

namespace spindrift {

inline Keys random_scene(unsigned seed) {
  Dice dice(seed);
  Keys keys;
  const auto set = [&](std::string_view key, auto value) { keys.push_back(fmt::format("{}={}", key, value)); };
  set("output.width", dice.whole(60, 150));
  set("output.height", dice.whole(40, 90));
  set("time.start", dice.between(-1e4, 1e4));
  set("wind.speed", dice.between(2, 25));
  set("wind.from", dice.between(0, 360));
  set("sea.seed", seed);
  set("sea.choppiness", dice.between(0, 1.5));
  set("sea.resolution", 32 << seed % 2);
  const Vec3d eye{dice.between(-1e5, 1e5), dice.log_between(8, 2000), dice.between(-1e5, 1e5)};
  set("camera.position", fmt::format("[{},{},{}]", eye.x, eye.y, eye.z));
  set("camera.heading", dice.between(0, 360));
  set("camera.pitch", dice.between(-60, 0));
  set("camera.roll", dice.between(-180, 180));
  set("sun.elevation", dice.between(-2, 80));
  set("sun.azimuth", dice.between(0, 360));
  set("sky.visibility", dice.log_between(3e3, 1e5));
  set("render.tonemap", std::array{"filmic", "reinhard", "none"}[seed % 3]);
  if (seed % 5 == 0) {
    set("camera.projection", "orthographic");
    set("camera.pitch", dice.between(-90, -30));
  } else {
    set("camera.fov", dice.between(25, 110));
  }
  if (seed % 2 == 0) set("waves.long", fmt::format("{{type='gerstner',from={}}}", dice.between(0, 360)));
  if (seed % 3 == 0) set("waves.cross", fmt::format("{{type='phillips',from={}}}", dice.between(0, 360)));
  if (seed % 3 == 1) set("waves.swell", fmt::format("{{type='swell',from={}}}", dice.between(0, 360)));
  if (seed % 3 == 2) set("waves.fan", "{type='gerstner-fan',height=0.6}");
  if (seed % 4 == 1) set("waves.local", "{type='tma',spreading='hasselmann'}");
  if (seed % 4 == 1) set("sea.depth", dice.between(8, 40));
  if (seed % 4 == 2) set("time.loop", dice.between(5, 60));
  if (seed % 4 == 0) set("sky.type", "gradient");
  if (seed % 4 == 2) set("sky.clouds", dice.between(0, 1));
  if (seed % 6 == 3) set("sky.visibility", dice.log_between(100, 3e3));
  if (seed % 4 == 3) set("sea.repeat", true);
  if (seed % 3 == 0) set("render.bloom", dice.between(0, 0.2));
  if (seed % 5 == 4) set("render", "{samples=2,shutter=0.5}");
  set("water.type", std::array{"ocean", "tropical", "coastal", "turbid"}[seed % 4]);
  set("foam.lifetime", dice.between(0.5, 6));
  if (seed % 10 == 3) set("seabed", "{depth=6,growth=0.6}");
  if (seed % 10 == 6) set("seabed.beach", fmt::format("{{shore=[{},{}],slope=0.1}}", eye.x, eye.z));
  if (seed % 10 == 9) set("camera", fmt::format("{{position=[{},-0.02,{}],follow='surface'}}", eye.x, eye.z));
  if (seed % 5 == 2 || seed == 4) {
    set("objects.a", "{mesh='box',scale=[4,3,9],position=[{time=0,value=[0,0,0]},{time=1,value=[4,0,3]}]}");
    set("camera", "{follow='a',position=[9,12,25],look_at=[0,0,0]}");
    std::erase_if(keys,
                  [](const std::string& key) { return key.starts_with("camera.") && !key.starts_with("camera.roll"); });
  }
  if (seed % 6 == 2) set("render.transparent", true);
  if (seed % 4 == 1) set("camera.shift", "[0.2,-0.1]");
  if (seed % 3 == 2 && seed % 4 != 0) set("sky", fmt::format("{{high_clouds={},seed=5}}", dice.between(0, 1)));
  if (seed % 5 == 1 || seed % 5 == 4)
    set("camera", fmt::format("{{f_stop=0.5,sensor_width=300,focus={}}}", dice.log_between(0.5, 20)));
  if (seed % 3 == 1)
    set("film", fmt::format("{{contrast={},saturation=1.3,white_balance=5000,vignette=0.5,grain=0.3}}",
                            dice.between(0.7, 1.5)));
  if (seed % 4 == 3) set("spray.amount", dice.between(0, 3));
  if (seed % 10 == 8) set("rain.rate", dice.between(1, 60));
  if (seed % 7 == 0) set("render.shading", "classic");
  return keys;
}

// Any value in a key's range, with its ends often.
inline std::string any_value(const KeySpec& key, Dice& dice) {
  const auto number = [&] {
    const auto [least, most] = key.range;
    const int kind = dice.whole(0, 5);
    const double value = kind == 0   ? least
                         : kind == 1 ? most
                         : least > 0 ? dice.log_between(least, most)
                                     : dice.between(least, most) * dice.log_between(1e-4, 1);
    return key.kind == KeyKind::kInteger ? std::round(value) : value;
  };
  const std::vector<std::string_view> choices = split_words(key.choices);
  switch (key.kind) {
    case KeyKind::kFlag: return dice.whole(0, 3) > 0 ? "true" : "false";
    case KeyKind::kFile:
    case KeyKind::kChoice:
      return choices.empty() ? "" : std::string(choices[dice.whole(0, static_cast<int>(choices.size()) - 1)]);
    case KeyKind::kText: return dice.whole(0, 1) > 0 ? "local" : "surface";
    case KeyKind::kScale:
    case KeyKind::kTriple: {
      const double height = dice.log_between(1e-3, 1e7) * (dice.whole(0, 3) > 0 ? 1 : -1);
      return fmt::format("[{},{},{}]", number(), key.name == "position" ? height : number(), number());
    }
    case KeyKind::kPair:
    case KeyKind::kNumbers: return fmt::format("[{},{}]", number(), number());
    case KeyKind::kArray:
      return key.name == "intrinsics" ? fmt::format("[{0},{0},20,15]", dice.log_between(3, 3000))
                                      : fmt::format("[{},{},0.01,-0.02]", number(), number());
    default: return fmt::format("{}", number());
  }
}

// With "local" for the name of a named table.
inline std::string path_of(const KeySpec& key) {
  return fmt::format("{}{}.{}", key.table.substr(0, key.table.find('*')), key.table.ends_with('*') ? "local" : "",
                     key.name);
}

}  // namespace spindrift
