// Another program, started with no shell, that reads what we write to it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/io/partial_file.h"

namespace spindrift {

// Each call throws if the program has failed, with its last words, or if an interrupt comes while waiting for it.
class Subprocess {
 public:
  // The first word is looked for on the PATH.
  explicit Subprocess(std::vector<std::string> words);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  // Kills it, unless it has finished.
  ~Subprocess();

  void write(std::span<const std::uint8_t> bytes);
  // Ends its input, and waits for it to succeed.
  void finish();

 private:
  int wait_for_exit();
  [[noreturn]] void fail(int status);

  std::string name_;
  OpenFile log_;
  int input_ = -1;
  pid_t id_ = 0;
};

}  // namespace spindrift
