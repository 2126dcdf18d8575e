// The program owns its process, so unlike the library it may set oneTBB's limit on threads.
#pragma once

#include <tbb/global_control.h>

#include "host/render/backend.h"

namespace spindrift {

// As Backend::run, but with exactly the threads asked for, even if they outnumber the cores.
template <class Work>
auto run_on(const Backend& backend, const Work& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, backend.concurrency());
  return backend.run(work);
}

}  // namespace spindrift
