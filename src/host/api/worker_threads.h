// oneTBB's threads, which would otherwise end with the last thread that has used them.
#pragma once

namespace spindrift {

// Until release_threads is called.
void keep_threads();

}  // namespace spindrift
