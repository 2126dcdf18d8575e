// What a command is, and what it is given.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/cli.h"

namespace spindrift {

struct Option {
  std::string_view names;  // "o,output", or only the long name
  std::string_view value;  // what the help calls its value; empty for a flag
  std::string_view help;
  bool is_repeatable = false;  // otherwise only its last value counts
};

// A parsed command line. Options go by their long names.
struct Invocation {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> options;
  Console console;
  std::vector<std::string> words;  // as typed, from the command's name on

  [[nodiscard]] bool has(std::string_view name) const { return options.contains(name); }
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const {
    return has(name) ? options.find(name)->second : std::vector<std::string>();
  }
  [[nodiscard]] std::optional<std::string> last(std::string_view name) const {
    return has(name) ? std::optional(all(name).back()) : std::nullopt;
  }
};

struct Command {
  std::string_view name;
  std::string_view operands;  // for the help
  std::size_t least_operands;
  std::size_t most_operands;
  std::string_view summary;
  std::vector<Option> options;
  int (*run)(const Invocation& invocation);
  std::string_view memory_remedy = {};  // for a user who has run out
};

Command render_command();
Command compare_command();
Command bench_command();
Command info_command();
Command probe_command();
Command bake_command();
Command preview_command();
Command presets_command();
Command devices_command();

// Its own, and those that every command has.
std::vector<Option> options_of(const Command& command);

// Parses the arguments after the command's name, and runs it or prints its help.
int invoke(const Command& command, std::span<const std::string> arguments, const Console& console);

}  // namespace spindrift
