#include "host/batch/subprocess.h"

#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "host/batch/interrupt.h"

namespace spindrift {
namespace {

constexpr int kPollMilliseconds = 20;

// In a process group of its own, so that Ctrl-C reaches only us. Returns an errno.
int spawn(pid_t& id, std::vector<std::string>& words, int input, int log) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, log, stream);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  if (error == 0) error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

// A socket and not a pipe, since writing to a dead program must be an error and not a signal.
Subprocess::Subprocess(std::vector<std::string> words)
    : name_(words.front()), log_(fdopen(memfd_create("log", MFD_CLOEXEC), "r"), std::fclose) {
  std::array<int, 2> ends{};
  if (!log_ && errno == ENOMEM) throw std::bad_alloc();
  if (!log_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "can't start " + name_);
  const int error = spawn(id_, words, ends[0], fileno(log_.get()));
  close(ends[0]);
  input_ = ends[1];
  if (error == 0) return;
  close(input_);
  if (error == ENOMEM) throw std::bad_alloc();
  if (error == ENOENT)
    throw std::runtime_error(fmt::format("{0} is not on the PATH; install it, as with `apt-get install {0}`", name_));
  throw std::system_error(error, std::generic_category(), "can't start " + name_);
}

Subprocess::~Subprocess() {
  if (id_ != 0) {
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(input_);
}

int Subprocess::wait_for_exit() {
  shutdown(input_, SHUT_WR);
  int status = 0;
  while (waitpid(id_, &status, WNOHANG) == 0) {
    DeferredInterrupts::throw_if_pending();
    poll(nullptr, 0, kPollMilliseconds);
  }
  id_ = 0;
  return status;
}

void Subprocess::fail(int status) {
  std::string words(400, '\0');
  if (std::fseek(log_.get(), -std::ssize(words), SEEK_END) != 0) std::fseek(log_.get(), 0, SEEK_SET);
  words.resize(std::fread(words.data(), 1, words.size(), log_.get()));
  words.erase(words.find_last_not_of("\r\n") + 1);
  const std::string end = WIFSIGNALED(status) ? fmt::format("died of a signal ({})", strsignal(WTERMSIG(status)))
                                              : fmt::format("stopped early, with status {}", WEXITSTATUS(status));
  throw std::runtime_error(fmt::format("{} {}{}{}", name_, end, words.empty() ? "" : ": ", words));
}

void Subprocess::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    DeferredInterrupts::throw_if_pending();
    pollfd room{input_, POLLOUT, 0};
    poll(&room, 1, kPollMilliseconds);
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) fail(wait_for_exit());
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
}

void Subprocess::finish() {
  if (const int status = wait_for_exit(); status != 0) fail(status);
}

}  // namespace spindrift
