#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "host/cli/cli.h"
#include "host/cli/fatal_errors.h"

int main(int argc, char** argv) {
  spindrift::handle_fatal_errors();
  // A file size limit then fails the write, which cleans up, instead of ending the process.
  std::signal(SIGXFSZ, SIG_IGN);
  // Each of glibc's arenas takes 64 MiB of address space, which under `ulimit -v` the job has counted on.
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) mallopt(M_ARENA_MAX, 1);
  // The PNG encoder's buffers are then kept from frame to frame. Fresh pages would cost a quarter of its time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  return spindrift::run_cli({argv + 1, argv + argc}, {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
}
