#include <fmt/format.h>

#include <ostream>
#include <string>

#include "host/base/errors.h"
#include "host/batch/interrupt.h"
#include "host/cli/cli.h"
#include "host/cli/command.h"
#include "host/cli/common_options.h"
#include "host/cli/threads.h"
#include "host/preview/preview_state.h"
#include "host/preview/render_worker.h"
#include "host/preview/server.h"
#include "host/render/backend.h"
#include "host/scene/scene.h"

namespace spindrift {
namespace {

int run_preview(const Invocation& invocation) {
  const std::string port_text = invocation.last("port").value_or("8642");
  const long port = whole_number(port_text).value_or(-1);
  if (port < 0 || port > 65535)
    throw InputError("--port must be a whole number from 0 to 65535, not \"{:.60}\"", port_text);
  const SceneDescription scene = scene_of(invocation);
  const Backend backend = backend_of(invocation);
  PreviewState state(invocation.operands.front(), scene_overrides(invocation));
  RenderWorker worker(backend);
  const DeferredInterrupts interrupts;
  const PreviewServer server(state, worker, static_cast<int>(port));
  invocation.console.log << fmt::format("Showing {} on {}. Ctrl-C stops it.\n", scene.name, describe(backend));
  invocation.console.out << fmt::format("http://127.0.0.1:{}/", server.port()) << std::endl;
  run_on(backend, [&] { worker.work(); });
  return kDone;
}

}  // namespace

Command preview_command() {
  return {"preview",
          "SCENE",
          1,
          1,
          "Show the sea live, with controls, in a browser",
          {kSetOption,
           kSizeOption,
           {"port", "N", "On 127.0.0.1 (default: 8642); 0 picks a free one"},
           kBackendOption,
           kDeviceOption,
           kThreadsOption},
          run_preview,
          kRemedyForPictures};
}

}  // namespace spindrift
