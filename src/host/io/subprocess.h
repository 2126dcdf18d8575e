// Another program, started with no shell, that may read what we write to it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/partial_file.h"

namespace spindrift {

// It has the program's last words, or says what to install.
class ProgramFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each call throws ProgramFailed if the program has.
class Subprocess {
 public:
  // The first word is looked for on the PATH, and `package` is Debian's that has it. `while_waiting` may throw, as for
  // an interrupt; with one, the program gets none of the terminal's signals itself.
  Subprocess(std::vector<std::string> words, std::string_view package, void (*while_waiting)() = nullptr);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  // Kills it, unless it has finished.
  ~Subprocess();

  void write(std::span<const std::uint8_t> bytes);
  // Ends its input, and waits for it to succeed.
  void finish();
  // Once it has finished.
  [[nodiscard]] std::string standard_output() const;

 private:
  int wait_for_exit();
  [[noreturn]] void fail(int status);

  std::string name_;
  void (*while_waiting_)();
  OpenFile output_, log_;
  int input_ = -1;
  pid_t id_ = 0;
};

}  // namespace spindrift
