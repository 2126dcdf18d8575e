#include "host/io/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <system_error>
#include <utility>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/json.h"

namespace spindrift {
namespace {

struct ChildLimits {
  std::size_t bytes;  // on top of what the process holds
  unsigned seconds;   // of a processor
};

// Taste. They are wide, since Draco can pack a triangle into less than a byte.
ChildLimits limits_for(std::size_t input_bytes) {
  return {std::min((std::size_t{1} << 30) + 1000 * input_bytes, std::size_t{32} << 30),
          static_cast<unsigned>(10 + (input_bytes >> 19))};
}

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

void confine(const ChildLimits& limits) {
  // The parent's handlers would report a crash as the program's own, and remove its files.
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  std::set_terminate(nullptr);
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  lower_limit(RLIMIT_AS, std::stoull(read_file("/proc/self/statm", 4096)) * getpagesize() + limits.bytes);
  lower_limit(RLIMIT_CPU, limits.seconds);
  lower_limit(RLIMIT_CORE, 0);
  // For a wait that never ends, as on a pipe. A busy machine must not trip it.
  alarm(20 * limits.seconds);
}

Json reply_of(const ChildLimits& limits, const std::function<Json()>& decode) try {
  confine(limits);
  return {{"result", decode()}};
} catch (const std::bad_alloc&) {
  return {{"error", fmt::format("it is damaged, or needs over {} MiB to read", limits.bytes >> 20)}};
} catch (const std::exception& error) {
  return {{"error", error.what()}};
}

// It must never return into the parent's code.
[[noreturn]] void run_child(const ChildLimits& limits, const std::function<Json()>& decode, std::FILE* out) {
  try {
    const auto reply = Json::to_cbor(reply_of(limits, decode));
    std::fwrite(reply.data(), 1, reply.size(), out);
  } catch (...) {
    _exit(1);
  }
  _exit(std::fflush(out));
}

}  // namespace

Json decode_in_child(std::size_t input_bytes, const std::function<Json()>& decode) {
  const ChildLimits limits = limits_for(input_bytes);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> out(fdopen(memfd_create("mesh", MFD_CLOEXEC), "w"),
                                                            std::fclose);
  const pid_t child = out ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "can't start a process to read a mesh");
  if (child == 0) run_child(limits, decode, out.get());
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM))
    throw InputError("it is damaged, or takes over {} s to read", limits.seconds);
  Json reply = Json::from_cbor(
      read_file(fmt::format("/proc/self/fd/{}", fileno(out.get())), std::numeric_limits<std::size_t>::max()), true,
      false);
  if (!reply.is_object()) throw InputError("it is damaged or cut off, and its decoder failed");
  if (reply.contains("error")) throw InputError("{:.300}", reply["error"].get<std::string>());
  return std::move(reply["result"]);
}

}  // namespace spindrift
