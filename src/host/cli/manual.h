// The man page and the completion script, made from the table of commands so that they can't fall behind it.
#pragma once

#include <string>
#include <vector>

#include "host/cli/command.h"

namespace spindrift {

std::string man_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace spindrift
