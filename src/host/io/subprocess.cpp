#include "host/io/subprocess.h"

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
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "host/io/partial_file.h"
#include "host/io/text.h"

namespace spindrift {
namespace {

constexpr int kPollMilliseconds = 20;

OpenFile file_in_memory() {
  OpenFile file(fdopen(memfd_create("output", MFD_CLOEXEC), "r"), std::fclose);
  if (!file && errno == ENOMEM) throw std::bad_alloc();
  if (!file) throw std::system_error(errno, std::generic_category(), "can't start a program");
  return file;
}

// Its last `most` bytes.
std::string end_of(std::FILE* file, long most) {
  std::fseek(file, 0, SEEK_END);
  std::string text(std::clamp(std::ftell(file), 0L, most), '\0');
  std::fseek(file, -std::ssize(text), SEEK_END);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

// `streams` become its standard input, output and error. Returns an errno.
int spawn(pid_t& id, std::vector<std::string>& words, const std::array<int, 3>& streams, bool has_own_group) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = 0;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (has_own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  if (error == 0) error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

// A socket and not a pipe, since writing to a dead program must be an error and not a signal.
Subprocess::Subprocess(std::vector<std::string> words, std::string_view package, void (*while_waiting)())
    : name_(words.front()), while_waiting_(while_waiting), output_(file_in_memory()), log_(file_in_memory()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "can't start " + name_);
  const int error = spawn(id_, words, {ends[0], fileno(output_.get()), fileno(log_.get())}, while_waiting != nullptr);
  close(ends[0]);
  input_ = ends[1];
  if (error == 0) return;
  close(input_);
  if (error == ENOMEM) throw std::bad_alloc();
  if (error == ENOENT)
    throw ProgramFailed(fmt::format("{} is not on the PATH; install it, as with `apt-get install {}`", name_, package));
  throw std::system_error(error, std::generic_category(), "can't start " + name_);
}

Subprocess::~Subprocess() {
  if (id_ != 0) {
    kill(while_waiting_ != nullptr ? -id_ : id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(input_);
}

int Subprocess::wait_for_exit() {
  shutdown(input_, SHUT_WR);
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(id_, &status, WNOHANG)) == 0) {
    if (while_waiting_ != nullptr) while_waiting_();
    poll(nullptr, 0, kPollMilliseconds);
  }
  id_ = 0;
  // A host program that ignores SIGCHLD loses the status. GDAL's errors and ffmpeg's still show in the log.
  return ended < 0 && lower_case(end_of(log_.get(), 400)).find("error") != std::string::npos ? W_EXITCODE(1, 0)
                                                                                             : status;
}

void Subprocess::fail(int status) {
  std::string words = end_of(log_.get(), 400);
  words.erase(words.find_last_not_of("\r\n") + 1);
  const std::string end = WIFSIGNALED(status) ? fmt::format("died of a signal ({})", strsignal(WTERMSIG(status)))
                                              : fmt::format("stopped early, with status {}", WEXITSTATUS(status));
  throw ProgramFailed(fmt::format("{} {}{}{}", name_, end, words.empty() ? "" : ": ", words));
}

void Subprocess::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    if (while_waiting_ != nullptr) while_waiting_();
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

std::string Subprocess::standard_output() const { return end_of(output_.get(), 64 << 20); }

}  // namespace spindrift
