#include "host/batch/pipeline.h"

#include <tbb/concurrent_queue.h>
#include <tbb/flow_graph.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "host/batch/interrupt.h"
#include "host/frame/pass.h"
#include "host/frame/pass_report.h"
#include "host/frame/rectangles.h"
#include "host/io/image.h"
#include "host/render/backend.h"
#include "host/render/memory_plan.h"
#include "host/render/pass_renderer.h"
#include "host/scene/scene.h"
#include "host/world/world.h"
#include "kernels/device/buffer.h"
#include "kernels/film/output_image.h"
#include "spindrift/errors.h"

namespace spindrift {

std::span<const std::uint8_t> PictureBand::without_overscan(Image& storage) const {
  if (world.scene.output.overscan == 0) return bytes;
  const ImageView all{bytes.data(), rect.width, rect.height, layout.pixel_bytes()};
  storage = all.cropped(relative_to(rect, overlap(rect, world.scene.output.window())));
  return storage.pixels;
}

// Frames come from a fixed pool of buffers, which gives back-pressure when the sink is slow.
class Pipeline::Run {
 public:
  Run(Pipeline& pipeline, const Schedule& schedule) : pipeline_(pipeline), schedule_(schedule) {
    for (Worker& worker : pipeline.workers_) idle_.push(&worker);
  }

  void go(const Sink& sink) {
    namespace flow = tbb::flow;
    flow::graph graph;
    flow::multifunction_node<Slot, std::tuple<Slot>> draw(graph, pipeline_.workers_.size(),
                                                          [&](Slot slot, auto& ports) {
                                                            if (attempt([&] { return take_next(slot) && fill(slot); }))
                                                              std::get<0>(ports).try_put(slot);
                                                          });
    flow::sequencer_node<Slot> order(graph, [](const Slot& slot) { return slot.number; });
    flow::function_node<Slot, Slot> deliver(graph, schedule_.is_in_order ? 1 : pipeline_.threads_,
                                            [&](const Slot& slot) {
                                              attempt([&] {
                                                sink(band_in(slot));
                                                return true;
                                              });
                                              return Slot{slot.picture};
                                            });
    try {
      if (schedule_.is_in_order) {
        flow::make_edge(flow::output_port<0>(draw), order);
        flow::make_edge(order, deliver);
      } else {
        flow::make_edge(flow::output_port<0>(draw), deliver);
      }
      flow::make_edge(deliver, draw);
      for (const auto& picture : pipeline_.pictures_) draw.try_put({picture.get()});
      graph.wait_for_all();
    } catch (...) {
      // oneTBB itself is out of memory. Tasks that it has already queued must end before their nodes do.
      has_failed_ = true;
      graph.cancel();
      graph.wait_for_all();
      throw;
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Slot {
    HostBuffer<std::uint8_t>* picture = nullptr;
    std::size_t number = 0;
    int frame = 0;
    Pass pass = {};
    std::shared_future<std::shared_ptr<const World>> world = {};  // made by whoever first needs it
    PassReport report = {};
  };

  static PictureBand band_in(const Slot& slot) {
    const Pass& pass = slot.pass;
    const std::span<const std::uint8_t> bytes = slot.picture->span().first(slot.report.result_bytes);
    const std::size_t split = pass.display_layout ? pass.bytes_in(pass.layout) : bytes.size();
    return {*slot.world.get(),   slot.frame,         pass.rect,   pass.layout,
            pass.is_compressed,  bytes.first(split), slot.report, pass.display_layout.value_or(PixelLayout{}),
            bytes.subspan(split)};
  }

  // No exception may reach oneTBB, which would cut short the loops of other frames and let those go on with the result.
  template <class Work>
  bool attempt(const Work& work) try {
    return !has_failed_ && tbb::this_task_arena::isolate(work);
  } catch (...) {
    if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    return false;
  }

  // Neighbouring rows of a table tend to share the most.
  std::shared_ptr<const World> prepare(SceneDescription scene) {
    auto world = std::make_shared<const World>(std::move(scene), latest_world_.load().get());
    latest_world_ = world;
    return world;
  }

  void queue_bands(int frame) {
    std::optional<SceneDescription> own = schedule_.scene_of ? std::optional(schedule_.scene_of(frame)) : std::nullopt;
    const std::vector<Pass> bands = bands_of(own ? *own : pipeline_.world_->scene, frame, pipeline_.options_);
    const std::shared_future world = std::async(std::launch::deferred, [own = std::move(own), this]() mutable {
                                       return own ? prepare(std::move(*own)) : pipeline_.world_;
                                     }).share();
    for (const Pass& band : bands) waiting_.push({nullptr, 0, frame, band, world});
  }

  bool take_next(Slot& slot) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty() && next_frame_ < schedule_.frames.size()) queue_bands(schedule_.frames[next_frame_++]);
    if (waiting_.empty()) return false;
    const Slot& next = waiting_.front();
    slot = {slot.picture, next_number_++, next.frame, next.pass, next.world};
    waiting_.pop();
    slot.picture->resize(most_result_bytes(slot.pass));
    return true;
  }

  bool fill(Slot& slot) {
    Worker* worker = nullptr;
    idle_.try_pop(worker);  // there is one for each call that the node allows
    slot.pass.is_cancelled = [this] { return DeferredInterrupts::pending() || has_failed_; };
    try {
      slot.report = worker->renderer_of(slot.world.get()).render(slot.pass, slot.picture->data());
    } catch (const Cancelled&) {
      DeferredInterrupts::throw_if_pending();
      throw;
    }
    idle_.push(worker);
    return true;
  }

  Pipeline& pipeline_;
  const Schedule& schedule_;
  tbb::concurrent_queue<Worker*> idle_;
  std::mutex mutex_;
  std::queue<Slot> waiting_;
  std::size_t next_frame_ = 0;
  std::size_t next_number_ = 0;
  std::atomic<std::shared_ptr<const World>> latest_world_{pipeline_.world_};
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

PassRenderer& Pipeline::Worker::renderer_of(const std::shared_ptr<const World>& wanted) {
  if (world != wanted) {
    renderer->load(*wanted);
    world = wanted;
  }
  return *renderer;
}

Pipeline::Pipeline(std::shared_ptr<const World> world, const Backend& backend, const RenderOptions& options,
                   std::size_t frame_count)
    : world_(std::move(world)), options_(options), threads_(backend.threads) {
  const Concurrency concurrency = plan_concurrency(*world_, backend, options, frame_count);
  picture_memory_ = backend.open();
  const std::size_t bytes = most_result_bytes(bands_of(world_->scene, 1, options).front());
  for (int i = 0; i < concurrency.pictures; ++i)
    pictures_.push_back(std::make_unique<HostBuffer<std::uint8_t>>(*picture_memory_, bytes));
  for (int i = 0; i < concurrency.renderers; ++i)
    workers_.push_back({world_, std::make_unique<PassRenderer>(*world_, backend.open(i))});
}

void Pipeline::run(const Schedule& schedule, const Sink& sink) { Run(*this, schedule).go(sink); }

PassReport Pipeline::draw_alone(int frame, const RenderOptions& options, int renderer) {
  PassReport sum{};
  for (const Pass& band : bands_of(world_->scene, frame, options)) {
    pictures_.front()->resize(most_result_bytes(band));
    DeferredInterrupts::throw_if_pending();
    const PassReport report = workers_[renderer].renderer_of(world_).render(band, pictures_.front()->data());
    sum.triangles += report.triangles;
    for (const auto& [name, milliseconds] : report.times) sum.times[name] += milliseconds;
  }
  return sum;
}

}  // namespace spindrift
