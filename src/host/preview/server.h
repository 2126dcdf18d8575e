// The page and its two requests, over HTTP on the loopback address.
#pragma once

#include <memory>
#include <thread>

#include "host/preview/preview_state.h"
#include "host/preview/render_worker.h"

namespace httplib {
class Server;
}

namespace spindrift {

class PreviewServer {
 public:
  // Serves until it goes. Port 0 takes a free one. Throws InputError if the port can't be had.
  PreviewServer(PreviewState& state, RenderWorker& worker, int port);
  ~PreviewServer();

  [[nodiscard]] int port() const { return port_; }

 private:
  std::unique_ptr<httplib::Server> http_;
  int port_;
  std::thread listener_;
};

}  // namespace spindrift
