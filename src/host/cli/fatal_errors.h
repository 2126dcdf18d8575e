// Failures that no exception can carry to `run_cli`.
#pragma once

namespace spindrift {

// Makes them remove the partial files, and say so if memory ran out. It sets handlers for the whole process.
void handle_fatal_errors();

}  // namespace spindrift
