// Other processes: the real program, and the tools that read what it writes.
#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstddef>
#include <string>
#include <system_error>
#include <vector>

#include "host/io/files.h"
#include "support/command_line.h"

namespace spindrift {

// With its standard output in the file "stdout".
inline pid_t start_program(Words words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t id = 0;
  const int error = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
  return id;
}

inline int wait_status(pid_t id) {
  int status = 0;
  waitpid(id, &status, 0);
  return status;
}

inline std::string output_of(const Words& words) {
  EXPECT_EQ(wait_status(start_program(words)), 0) << words[0];
  return read_file("stdout", 1 << 30);
}

inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace spindrift
