#include "host/api/worker_threads.h"

#include <tbb/global_control.h>

#include <mutex>
#include <new>

#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

std::mutex scheduler_mutex;
tbb::task_scheduler_handle scheduler;

}  // namespace

void keep_threads() {
  const std::scoped_lock lock(scheduler_mutex);
  if (!scheduler) scheduler = tbb::task_scheduler_handle(tbb::attach());
}

bool release_threads() {
  keep_threads();  // reading a scene may have started some
  const std::scoped_lock lock(scheduler_mutex);
  return !scheduler || tbb::finalize(scheduler, std::nothrow);
}

}  // namespace spindrift
