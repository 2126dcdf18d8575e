// Options that several commands share.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/command.h"
#include "host/render/backend.h"
#include "host/scene/load.h"
#include "host/scene/scene.h"
#include "spindrift/backend_choice.h"

namespace spindrift {

inline constexpr Option kSetOption{"set", "KEY=VALUE", "Override one scene key; repeatable", true};
inline constexpr Option kFramesOption{"f,frames", "SPEC", "Frames: 7, 1-240, 1-240x2 or 1,5,10-20"};
inline constexpr Option kSizeOption{"s,size", "WxH", "Picture size; also 720p, 1080p, 4k or 8k"};
inline constexpr Option kBackendOption{"backend", "NAME", "auto (default), cuda or cpu"};
inline constexpr Option kDeviceOption{"device", "LIST",
                                      "The GPU (default: the first that works); render and bench also take 0,1 or all"};
inline constexpr Option kEncoderOption{"encoder", "NAME",
                                       "Where PNG is compressed: auto (default; on the GPU, if one renders) or cpu"};
inline constexpr Option kThreadsOption{"threads", "N", "CPU threads (default: the cores this process may use)"};
inline constexpr Option kJsonOption{"json", "", "Print one JSON document"};

inline constexpr std::string_view kRemedyForPictures =
    "lower the picture's size or sea.resolution, or raise render.triangle_size";

// Nothing unless all of the text is one.
std::optional<long> whole_number(std::string_view text);
// Between commas.
std::vector<std::string> items_of(const std::string& list);

// All of these throw InputError.

std::vector<Override> size_overrides(std::string_view size, const std::string& option);
// From --set, --size and --frames.
std::vector<Override> scene_overrides(const Invocation& invocation);

// Prints a warning for each key that those options give two values.
void warn_of_overridden_keys(const Invocation& invocation);

// The first operand with those overrides. Prints its diagnostics.
SceneDescription scene_of(const Invocation& invocation);
// As many numbers, between commas, as `form` has names.
std::vector<double> numbers_of(std::string_view option, std::string_view form, const std::string& text);
// The N of a square grid.
int grid_side(std::string_view option, double count);
// The positions among `choices` of the items of a list option.
std::vector<int> choices_of(const Invocation& invocation, std::string_view option,
                            const std::vector<std::string>& choices);
// The position of the option's value among `choices`; 0 if it is not given.
int choice_of(const Invocation& invocation, std::string_view option, const std::vector<std::string>& choices);

int thread_count(const Invocation& invocation);
GpuChoice gpu_choice(const Invocation& invocation);
BackendChoice backend_request(const Invocation& invocation);
// From --backend, --device, --encoder and --threads.
Backend backend_of(const Invocation& invocation);

// From --plot, ready to be written.
std::optional<std::filesystem::path> plot_path(const Invocation& invocation, const SceneDescription& scene);

// "cpu: NAME, 8 threads", and why no GPU if one was looked for.
std::string describe(const Backend& backend);
std::string counted(std::size_t count, std::string_view noun);

}  // namespace spindrift
