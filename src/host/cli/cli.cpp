#include "host/cli/cli.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <map>
#include <new>
#include <ostream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.h"
#include "host/base/out_of_memory.h"
#include "host/batch/interrupt.h"
#include "host/cli/command.h"
#include "host/cli/long_job.h"
#include "host/cli/manual.h"
#include "host/scene/suggest.h"
#include "spindrift/spindrift.h"

namespace spindrift {
namespace {

std::string usage(const std::vector<Command>& commands) {
  std::string text = "Spindrift renders ocean animation, on CUDA or on the CPU.\n\nUsage:\n";
  for (const Command& command : commands)
    text += fmt::format("  spindrift {:<8}{:<15}{}\n", command.name, command.operands, command.summary);
  return text +
         "  spindrift --help | --version | COMMAND --help\n\nSCENE is a TOML file or a built-in scene. Try: spindrift "
         "render open-sea\n";
}

int dispatch(const std::vector<std::string>& arguments, const Console& console, std::string_view& memory_remedy) {
  const std::vector<Command> commands{render_command(),  compare_command(), bench_command(),
                                      info_command(),    probe_command(),   bake_command(),
                                      preview_command(), presets_command(), devices_command()};
  if (arguments.empty()) {
    console.log << usage(commands);
    return kBadInput;
  }
  const std::string& name = arguments.front();
  const std::map<std::string, std::string (*)(const std::vector<Command>&)> texts{
      {"--help", usage},
      {"-h", usage},
      {"--version",
       [](const std::vector<Command>&) -> std::string { return fmt::format("spindrift {}\n", version()); }},
      {"--man-page", man_page},
      {"--bash-completion", bash_completion}};
  if (texts.contains(name)) {
    console.out << texts.at(name)(commands);
    return kDone;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    std::vector<std::string> known(commands.size());
    std::ranges::transform(commands, known.begin(), &Command::name);
    throw InputError("unknown command \"{:.80}\"{}. See `spindrift --help`", name,
                     suggestion(nearest_name(name, known)));
  }
  memory_remedy = command->memory_remedy;
  return invoke(*command, std::span(arguments).subspan(1), console);
}

// Returns the exit status.
int report(const std::exception_ptr& failure, std::string_view memory_remedy, std::ostream& log) {
  const auto say = [&](std::string_view message, int status) {
    log << "spindrift: " << message << std::endl;
    return status;
  };
  try {
    std::rethrow_exception(failure);
  } catch (const Unfinished& job) {
    const int status = report(job.nested_ptr(), memory_remedy, log);
    log << "The frames written so far are whole. To go on:\n  " << job.what() << std::endl;
    return status;
  } catch (const InputError& error) {
    return say(error.what(), kBadInput);
  } catch (const BackendUnavailable& error) {
    return say(error.what(), kNoBackend);
  } catch (const Interrupted& interrupt) {
    return say(interrupt.what(), kSignalBase + interrupt.signal());
  } catch (const OutOfMemory& error) {
    return say(error.what(), kFailed);
  } catch (const std::bad_alloc&) {
    log << "spindrift: out of memory" << (memory_remedy.empty() ? "" : "; ") << memory_remedy << std::endl;
    return kFailed;
  } catch (const std::exception& error) {
    return say(error.what(), kFailed);
  }
}

}  // namespace

int run_cli(const std::vector<std::string>& arguments, const Console& console) {
  std::string_view memory_remedy;
  try {
    const int status = dispatch(arguments, console, memory_remedy);
    if (!console.out.flush()) throw std::runtime_error("can't write to standard output");
    return status;
  } catch (const std::exception&) {
    return report(std::current_exception(), memory_remedy, console.log);
  }
}

}  // namespace spindrift
