#include "host/preview/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/base/rotations.h"
#include "host/io/json.h"
#include "host/io/png.h"
#include "host/preview/panel.h"
#include "host/preview/preview_state.h"
#include "host/preview/render_worker.h"
#include "host/render/frame_renderer.h"
#include "host/scene/fingerprint.h"
#include "host/scene/track.h"
#include "kernels/film/view_mode.h"
#include "kernels/math/vector.h"

namespace spindrift {
namespace {

constexpr std::size_t kLargestRequest = 64 << 10;
// With the charset, the library does not spend time on compressing it.
constexpr const char* kJsonType = "application/json; charset=utf-8";

struct PageFile {
  const char* name;
  const char* text;
};
const std::vector<PageFile> kPageFiles{
#include "page.inc"
};

// Any port will do, since a tunnel may have another at its near end. A name that merely resolves here will not.
httplib::Server::HandlerResponse screen_request(const httplib::Request& request, httplib::Response& response) {
  const auto refuse = [&](int status, const char* why) {
    response.status = status;
    response.set_header("Connection", "close");
    response.set_content(json_text({{"error", why}}), kJsonType);
    return httplib::Server::HandlerResponse::Handled;
  };
  const std::string host = request.get_header_value("Host");
  const std::string name = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
  if (name != "127.0.0.1" && name != "localhost" && name != "[::1]")
    return refuse(403, "the Host must be this machine's loopback");
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return refuse(403, "the request comes from another site");
  if (request.get_header_value<std::uint64_t>("Content-Length") > kLargestRequest ||
      request.has_header("Content-Encoding") || request.has_header("Transfer-Encoding") ||
      (request.method != "GET" && !request.has_header("Content-Length")))
    return refuse(413, "a request must state its length, and be at most 64 KiB");
  return httplib::Server::HandlerResponse::Unhandled;
}

template <class Answer>
httplib::Server::Handler json_handler(const Answer& answer) {
  return [answer](const httplib::Request& request, httplib::Response& response) {
    const auto fail = [&](int status, const Json& why) {
      response.status = status;
      response.set_content(json_text(why), kJsonType);
    };
    try {
      answer(Json::parse(request.body), response);
    } catch (const BadEdit& error) {
      fail(422, {{"error", error.what()}, {"edit", error.index}});
    } catch (const InputError& error) {
      fail(422, {{"error", error.what()}});
    } catch (const Json::exception& error) {
      fail(400, {{"error", error.what()}});
    } catch (const std::bad_alloc&) {
      fail(500, {{"error", "out of memory; lower the picture's size or sea.resolution, or use lighter input files"}});
    } catch (const std::exception& error) {
      fail(500, {{"error", error.what()}});
    }
  };
}

// Only the revision, if the page has that one already.
void answer_scene(PreviewState& state, const Json& request, httplib::Response& response) {
  const EditedScene edited = state.open(request);
  const std::string revision =
      std::to_string(Fingerprint(edited.scene.fingerprint).add(edited.scene.output.frames).value());
  Json answer = Json::object();
  if (request.value("revision", "") != revision) {
    answer = describe_panel(edited);
    try {
      answer["toml"] = state.text_to_save(edited);
    } catch (const InputError& error) {
      answer.update({{"toml", nullptr}, {"whyUnsaved", error.what()}});
    }
  }
  answer["revision"] = revision;
  response.set_content(json_text(answer), kJsonType);
}

void answer_frame(PreviewState& state, RenderWorker& worker, const Json& request, httplib::Response& response) {
  EditedScene edited = state.open(request);
  const auto view = std::ranges::find(kViewModeNames, request.at("view").get<std::string>());
  const auto [first, last] = std::ranges::minmax(edited.scene.output.frames);
  const auto frame = request.at("frame").get<double>();
  const auto width = request.at("width").get<double>();
  // Playing may run on past the scene's frames, for a day.
  if (view == kViewModeNames.end() || frame < first ||
      frame > last + std::min(86400 * edited.scene.output.fps / std::max(std::abs(edited.scene.time.speed), 1.0), 1e7))
    throw InputError("there is no such view or frame");
  const Instant instant = edited.scene.instant(frame);
  const Vec3d position = edited.scene.camera.position.at(instant);
  const std::optional<RenderedFrame> result = worker.ask({std::move(edited.scene), static_cast<int>(frame),
                                                          static_cast<ViewMode>(view - kViewModeNames.begin()),
                                                          static_cast<int>(std::clamp(width, 0.0, 16384.0))});
  response.status = result ? 200 : 204;
  if (!result) return;
  const Imath::Quatd to_keys = result->viewpoint.mount_rotation.inverse();
  const Vec3d ahead = rotated(to_keys, result->viewpoint.ahead);
  // Straight down, only the top of the picture has a bearing.
  const Vec3d pointer = std::abs(ahead.y) > 0.9999 ? rotated(to_keys, result->viewpoint.down) * ahead.y : ahead;
  response.set_header("Spindrift-Camera",
                      Json{{"position", {position.x, position.y, position.z}},
                           {"heading", bearing_along(horizontal(pointer))},
                           {"pitch", degrees(std::asin(std::clamp(ahead.y, -1.0, 1.0)))},
                           {"span", result->viewpoint.is_perspective()
                                        ? degrees(result->picture.width / result->viewpoint.optics.scale.x)
                                        : 60},
                           {"time", instant.time}}
                          .dump());
  response.set_content(
      encode_png(result->picture.view(), view == kViewModeNames.begin() ? Encoding::kSrgb : Encoding::kData),
      "image/png");
}

}  // namespace

PreviewServer::PreviewServer(PreviewState& state, RenderWorker& worker, int port)
    : http_(std::make_unique<httplib::Server>()), port_(port) {
  httplib::Server& http = *http_;
  // The library's own option would let two servers share a port.
  http.set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  http.set_tcp_nodelay(true).set_keep_alive_max_count(1000).set_keep_alive_timeout(1).set_payload_max_length(
      kLargestRequest);
  http.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  http.set_pre_routing_handler(screen_request);
  for (const PageFile& file : kPageFiles) {
    const std::string name = file.name;
    const std::string type = name.ends_with(".html") ? "html" : name.ends_with(".css") ? "css" : "javascript";
    http.Get(type == "html" ? "/" : "/" + name, [&file, type](const httplib::Request&, httplib::Response& response) {
      response.set_content(file.text, fmt::format("text/{}; charset=utf-8", type));
    });
  }
  http.Post("/scene", json_handler([&](const Json& request, httplib::Response& response) {
              worker.keep_awake();
              answer_scene(state, request, response);
            }));
  http.Post("/frame", json_handler([&](const Json& request, httplib::Response& response) {
              answer_frame(state, worker, request, response);
            }));

  if (port == 0) port_ = http.bind_to_any_port("127.0.0.1");
  if (port_ < 0 || (port != 0 && !http.bind_to_port("127.0.0.1", port)))
    throw InputError("can't listen on port {}: {}; choose another with --port, or 0 for any", port,
                     std::strerror(errno));
  listener_ = std::thread([&http] { http.listen_after_bind(); });
  while (!http.is_running()) std::this_thread::yield();  // or it could not be stopped
}

PreviewServer::~PreviewServer() {
  http_->stop();
  listener_.join();
}

}  // namespace spindrift
