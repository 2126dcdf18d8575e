#include "host/scene/presets.h"

#include <fmt/format.h>

#include <ostream>
#include <string>

#include "host/base/errors.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/scene/keys.h"
#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

int run_presets(const Invocation& invocation) {
  std::ostream& out = invocation.console.out;
  if (invocation.has("keys")) {
    out << scene_keys_as_markdown();
  } else if (invocation.operands.empty()) {
    for (const BuiltInScene& scene : built_in_scenes()) out << fmt::format("{:<10} {}\n", scene.name, scene.summary);
  } else {
    const std::string& name = invocation.operands.front();
    const Preset* preset = find_preset(name);
    if (preset == nullptr) throw InputError("there is no built-in scene \"{:.80}\"; {}", name, preset_hint(name));
    out << preset->text;
  }
  return kDone;
}

}  // namespace

Command presets_command() {
  return {"presets",
          "[NAME]",
          0,
          1,
          "List the built-in scenes, or print one as TOML",
          {{"keys", "", "Print every scene key, with its default and range"}},
          run_presets};
}

}  // namespace spindrift
