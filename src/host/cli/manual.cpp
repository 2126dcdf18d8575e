#include "host/cli/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/command.h"
#include "host/scene/keys.h"
#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

std::vector<std::string> spellings_of(const Option& option) {
  const std::size_t comma = option.names.find(',');
  const std::string long_form = fmt::format("--{}", option.names.substr(comma + 1));
  if (comma == std::string_view::npos) return {long_form};
  return {fmt::format("-{}", option.names.front()), long_form};
}

// A bare dash would be set as a hyphen, which can't be pasted into a shell.
std::string roff(std::string_view text) {
  std::string result = R"(\&)";
  for (const char letter : text) result += letter == '-' ? R"(\-)" : std::string(1, letter);
  return result;
}

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  std::string page = ".TH SPINDRIFT 1 \"\" \"Spindrift " + std::string(version()) + R"("
.SH NAME
spindrift \- render ocean animation, on CUDA or on the CPU
.SH SYNOPSIS
.B spindrift
.I COMMAND
.RI [ SCENE ]
.RI [ OPTION ...]
.SH DESCRIPTION
SCENE is a TOML file or the name of a built-in scene.
.B spindrift presets \-\-keys
lists what a scene can hold. Results go to standard output, and progress to standard error.
.SH COMMANDS
)";
  for (const Command& command : commands) {
    page += fmt::format(".SS {} {}\n{}.\n", command.name, command.operands, roff(command.summary));
    for (const Option& option : options_of(command)) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n",
                          roff(fmt::format("{}", fmt::join(spellings_of(option), ", "))), roff(option.value),
                          roff(option.help));
    }
  }
  page += ".SH SCENES\n";
  for (const BuiltInScene& scene : built_in_scenes())
    page += fmt::format(".TP\n.B {}\n{}\n", roff(scene.name), roff(scene.summary));
  return page + R"(.SH EXIT STATUS
0 done; 1 failed while running, or \-\-check found frames missing; 2 bad command line, scene or output folder;
3 the back end asked for is not available; 4 compare found a difference; 128 plus the signal after SIGINT or SIGTERM.
.SH SEE ALSO
The manual, in share/doc/spindrift under the prefix that holds the program.
)";
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    std::string options;
    for (const Option& option : options_of(command)) options += " " + spellings_of(option).back();
    names += fmt::format("{} ", command.name);
    cases += fmt::format("      {}) words='{}' ;;\n", command.name, options.substr(1));
  }
  std::string scenes;
  for (const BuiltInScene& scene : built_in_scenes()) scenes += fmt::format("{} ", scene.name);
  std::string keys;
  for (const KeySpec& key : scene_keys()) {
    // Users name such tables themselves. Only the local wind sea's name is known.
    if (key.table == "waves.*" || !key.table.ends_with('*'))
      keys += fmt::format("{}.{} ", key.table == "waves.*" ? "waves.local" : key.table, key.name);
  }
  return fmt::format(R"bash(_spindrift() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words='' files=()
  if ((COMP_CWORD == 1)); then
    words='{}--help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  elif [[ $before == --set ]]; then
    words='{}'
    compopt -o nospace 2>/dev/null
  elif [[ $before == --backend ]]; then
    words='auto cuda cpu'
  elif [[ $before == --encoder ]]; then
    words='auto cpu'
  else
    ((COMP_CWORD > 2)) || words='{}'
    mapfile -t files < <(compgen -f -- "$word")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  COMPREPLY+=("${{files[@]}}")
}}
complete -o filenames -F _spindrift spindrift
)bash",
                     names, cases, keys, scenes);
}

}  // namespace spindrift
