// The shared library hides every symbol but those that are marked so.
#pragma once

#define SPINDRIFT_API __attribute__((visibility("default")))
