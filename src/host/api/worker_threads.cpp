#include "host/api/worker_threads.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <vector>

#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

std::mutex scheduler_mutex;
tbb::task_scheduler_handle scheduler;
std::map<int, std::vector<std::shared_ptr<tbb::task_arena>>> kept_arenas;  // by size

// The threads would otherwise end with the last thread that has used them.
void keep_threads() {
  if (!scheduler) scheduler = tbb::task_scheduler_handle(tbb::attach());
}

}  // namespace

std::shared_ptr<tbb::task_arena> borrow_arena(int concurrency) {
  const std::scoped_lock lock(scheduler_mutex);
  keep_threads();
  auto& arenas = kept_arenas[concurrency];
  const auto idle = std::ranges::find_if(arenas, [](const auto& arena) { return arena.use_count() == 1; });
  return idle != arenas.end() ? *idle : arenas.emplace_back(std::make_shared<tbb::task_arena>(concurrency));
}

bool release_threads() {
  const std::scoped_lock lock(scheduler_mutex);
  keep_threads();  // reading a scene may have started some
  kept_arenas.clear();
  return !scheduler || tbb::finalize(scheduler, std::nothrow);
}

}  // namespace spindrift
