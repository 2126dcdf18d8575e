#include "host/cli/command.h"

#include <algorithm>
#include <cstddef>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/cli.h"

// Its regular expressions overflow the stack on a long argument.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>
#include <fmt/format.h>

#include "host/base/errors.h"
#include "host/scene/keys.h"
#include "host/scene/suggest.h"

namespace spindrift {
namespace {

std::string_view long_name(const Option& option) { return option.names.substr(option.names.find(',') + 1); }

cxxopts::Options make_parser(const Command& command) {
  cxxopts::Options parser(fmt::format("spindrift {}", command.name), fmt::format("{}.\n", command.summary));
  parser.custom_help(fmt::format("{}{}[OPTION...]", command.operands, command.operands.empty() ? "" : " "))
      .set_width(100);
  // Single strings: cxxopts would split a list at its commas.
  for (const Option& option : options_of(command)) {
    parser.add_options()(std::string(option.names), std::string(option.help),
                         option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>(),
                         std::string(option.value));
  }
  return parser;
}

cxxopts::ParseResult parse(const Command& command, cxxopts::Options& parser, std::span<const std::string> arguments) {
  std::vector<const char*> words{"spindrift"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  try {
    return parser.parse(static_cast<int>(words.size()), words.data());
  } catch (const cxxopts::exceptions::no_such_option& error) {
    std::vector<std::string> known;
    for (const Option& option : options_of(command)) known.emplace_back(long_name(option));
    const std::string_view message = error.what();
    const std::size_t start = message.find(cxxopts::LQUOTE) + cxxopts::LQUOTE.size();
    const std::string_view typed = message.substr(start, message.rfind(cxxopts::RQUOTE) - start);
    throw InputError("{}{}. See `spindrift {} --help`", message, suggestion(nearest_name(typed, known), "--"),
                     command.name);
  } catch (const cxxopts::exceptions::exception& error) {
    throw InputError("{}. See `spindrift {} --help`", error.what(), command.name);
  }
}

// Of values that would otherwise be dropped, or misread, in silence.
void warn_about_options(const Command& command, const Invocation& invocation) {
  std::ostream& log = invocation.console.log;
  for (const Option& option : command.options) {
    const std::string_view name = long_name(option);
    const std::vector<std::string> values = invocation.all(name);
    if (values.empty() || option.value.empty()) continue;
    if (!option.is_repeatable && std::ranges::count(values, values.back()) < std::ssize(values))
      log << fmt::format(
          "warning: --{} is given more than once, and only the last, \"{:.60}\", counts; give it once in each "
          "command\n",
          name, values.back());
    if (std::ranges::count(values, "-") > 0 && has_word("PATH PATTERN FOLDER", option.value))
      log << fmt::format(
          "warning: --{} - names a folder called \"-\", since files can't go to standard output; give a path, or ./- "
          "to mean that folder\n",
          name);
  }
}

}  // namespace

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back({"q,quiet", "", "Print no progress or warnings, only results and errors"});
  options.push_back({"h,help", "", "Print this help"});
  return options;
}

int invoke(const Command& command, std::span<const std::string> arguments, const Console& console) {
  cxxopts::Options parser = make_parser(command);
  const cxxopts::ParseResult parsed = parse(command, parser, arguments);
  if (parsed["help"].as<bool>()) {
    console.out << parser.help();
    return kDone;
  }
  std::ostream nowhere(nullptr);
  Invocation invocation{parsed.unmatched(),
                        {},
                        {console.out, parsed["quiet"].as<bool>() ? nowhere : console.log, console.log_is_terminal},
                        {std::string(command.name)}};
  invocation.words.insert(invocation.words.end(), arguments.begin(), arguments.end());
  for (const cxxopts::KeyValue& option : parsed.arguments()) invocation.options[option.key()].push_back(option.value());
  for (const Option& option : options_of(command)) {
    const std::string name(long_name(option));
    if (option.value.empty() && !parsed[name].as<bool>()) invocation.options.erase(name);  // as in --check=false
  }

  if (invocation.operands.size() < command.least_operands) {
    throw InputError("{0} needs {1}. See `spindrift {0} --help`", command.name, command.operands);
  }
  if (invocation.operands.size() > command.most_operands) {
    throw InputError("{0} has no use for \"{1}\". See `spindrift {0} --help`", command.name,
                     invocation.operands[command.most_operands]);
  }
  warn_about_options(command, invocation);
  return command.run(invocation);
}

}  // namespace spindrift
