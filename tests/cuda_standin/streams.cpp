// The stand-in's streams and events. Work runs as late as CUDA allows, so a missing wait reads stale memory.
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <ratio>
#include <set>
#include <utility>

#include "cuda_standin/internal.h"

namespace standin {
// One recording of an event: a place in a stream.
struct Mark {
  cudaStream_t stream;
  std::optional<std::chrono::steady_clock::time_point> reached;
};
}  // namespace standin

struct CUstream_st {
  int device;
  std::deque<std::function<void()>> queue;
};

struct CUevent_st {
  int device;
  bool is_timed;
  std::shared_ptr<standin::Mark> mark;
};

namespace standin {
namespace {

std::set<cudaStream_t> streams;

void run_next(cudaStream_t stream) {
  const std::function<void()> work = std::move(stream->queue.front());
  stream->queue.pop_front();
  work();
}

void run_up_to(const std::shared_ptr<Mark>& mark) {
  while (mark && !mark->reached) run_next(mark->stream);
}

}  // namespace

bool is_current_stream(cudaStream_t stream) { return streams.contains(stream) && stream->device == current_device(); }

void enqueue(cudaStream_t stream, std::function<void()> work) {
  stream->queue.emplace_back([held = std::move(work)] {
    if (state().counts.calls <= state().machine.lost_at_call) held();
  });
}

void finish_stream(cudaStream_t stream) {
  while (!stream->queue.empty()) run_next(stream);
}

void finish_device(int device) {
  ++state().counts.host_waits;
  for (cudaStream_t stream : streams) {
    if (stream->device == device) finish_stream(stream);
  }
}

}  // namespace standin

using namespace standin;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  *stream = *streams.insert(new CUstream_st{current_device(), {}}).first;
  note_created();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Call call(__func__);
  finish_stream(stream);
  streams.erase(stream);
  delete stream;
  note_destroyed();
  return call.must_fail() ? fail() : cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  ++state().counts.host_waits;
  finish_stream(stream);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  finish_device(current_device());
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  stream->queue.emplace_back([mark = event->mark] {
    run_up_to(mark);
    if (mark && state().machine.runs_ahead && streams.contains(mark->stream)) finish_stream(mark->stream);
  });
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  *event = new CUevent_st{current_device(), (flags & cudaEventDisableTiming) == 0, nullptr};
  note_created();
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const Call call(__func__);
  delete event;
  note_destroyed();
  return call.must_fail() ? fail() : cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  if (!streams.contains(stream) || stream->device != event->device) return fail(cudaErrorInvalidResourceHandle);
  event->mark = std::make_shared<Mark>(Mark{stream, {}});
  stream->queue.emplace_back([mark = event->mark] { mark->reached = std::chrono::steady_clock::now(); });
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const Call call(__func__);
  if (call.must_fail()) return fail();
  if (event->mark && !event->mark->reached) ++state().counts.host_waits;
  run_up_to(event->mark);
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const std::scoped_lock lock(state().mutex);
  if (state().machine.is_done_when_polled) run_up_to(end->mark);
  // Not counted as a call, since how often the host polls depends on the clock.
  if ((start->mark && !start->mark->reached) || (end->mark && !end->mark->reached)) return fail(cudaErrorNotReady);
  const Call call(__func__);
  if (call.must_fail()) return fail();
  if (!start->is_timed || !end->is_timed || !start->mark || !end->mark) return fail(cudaErrorInvalidResourceHandle);
  *milliseconds = std::chrono::duration<float, std::milli>(*end->mark->reached - *start->mark->reached).count();
  return cudaSuccess;
}
