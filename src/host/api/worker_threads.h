// oneTBB's threads and arenas, which the library keeps from call to call, until release_threads is called.
#pragma once

#include <tbb/task_arena.h>

#include <memory>

namespace spindrift {

// An arena of this size that no other call holds. oneTBB frees an arena only once a worker has visited it, so new ones
// for each call would pile up on a busy machine, and slow each call after them.
std::shared_ptr<tbb::task_arena> borrow_arena(int concurrency);

}  // namespace spindrift
