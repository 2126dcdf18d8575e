#include "host/io/model_textures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/text.h"
#include "kernels/math/lanes.h"

namespace spindrift {
namespace {

// Of several that differ only in case, it takes the exact one, and otherwise the first by name.
std::filesystem::path child_in_any_case(const std::filesystem::path& folder, std::string_view name) {
  std::error_code error;
  if (exists(folder / name, error)) return folder / name;
  std::vector<std::filesystem::path> matches;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (lower_case(entry->path().filename().native()) == lower_case(name)) matches.push_back(entry->path());
  }
  return matches.empty() ? folder / name : std::ranges::min(matches);
}

}  // namespace

std::filesystem::path find_referenced_file(const std::filesystem::path& folder, std::string_view name) {
  if (is_plain_file(folder / name)) return folder / name;
  constexpr std::size_t kLongestTail = 8;
  const std::vector<std::string_view> parts = split(name, "/\\");
  for (std::size_t count = std::min(parts.size(), kLongestTail); count > 0; --count) {
    std::filesystem::path path = folder;
    for (const std::string_view part : std::span(parts).last(count)) path = child_in_any_case(path, part);
    if (is_plain_file(path)) return path;
  }
  return folder / name;
}

ModelTextures::Picture ModelTextures::keep(Image image) {
  constexpr std::size_t kMostBytes = std::size_t{4} << 30;
  bytes_ += image.bytes();
  if (bytes_ > kMostBytes) throw InputError("its textures are past the limit of {} GiB", kMostBytes >> 30);
  return std::make_shared<const Image>(std::move(image));
}

ModelTextures::Picture ModelTextures::named(const std::string& name, const std::function<std::string()>& contents) {
  const auto [entry, is_new] = pictures_.try_emplace(name);
  if (!is_new) return entry->second;
  Image image;
  try {
    image = decode_image(contents(), name);
  } catch (const InputError& error) {
    model_.warnings.push_back(fmt::format("is drawn without a texture: {:.400}", error.what()));
    return nullptr;
  }
  if (max(image.width, image.height) > kMaxTextureSide)
    image = image.resized(min(image.width, kMaxTextureSide), min(image.height, kMaxTextureSide));
  return entry->second = keep(std::move(image));
}

ModelTextures::Picture ModelTextures::file(const std::filesystem::path& folder, std::string_view name) {
  if (name.empty()) return nullptr;
  const std::filesystem::path path = find_referenced_file(folder, name);
  return named(path, [&] {
    model_.dependencies.push_back(path);
    // A pipe or a device might never end.
    if (!is_plain_file(path)) throw InputError("there is no file \"{}\"", path.string());
    return read_file(path, std::numeric_limits<int>::max());
  });
}

ModelTextures::Picture ModelTextures::coverage(const Picture& picture, bool or_grey, std::optional<float> cutoff) {
  if (!picture || (picture->channels < 4 && !or_grey)) return nullptr;
  const auto [entry, is_new] = coverages_.try_emplace({picture, or_grey, cutoff});
  if (!is_new) return entry->second;
  Image map(picture->width, picture->height, 1);
  for (std::size_t i = 0; i < map.pixels.size(); ++i) {
    const std::uint8_t level = picture->pixels[i * picture->channels + (picture->channels == 4 ? 3 : 1)];
    map.pixels[i] = !cutoff ? level : to_float(level) >= 255 * *cutoff ? 255 : 0;
  }
  return entry->second = std::ranges::min(map.pixels) < 255 ? keep(std::move(map)) : nullptr;
}

ModelTextures::Picture ModelTextures::metallic_roughness(const Picture& metallic, const Picture& roughness) {
  if (!metallic && !roughness) return nullptr;
  const auto [entry, is_new] = packed_.try_emplace({metallic, roughness});
  if (!is_new) return entry->second;
  const Image& model = roughness ? *roughness : *metallic;
  Image packed(model.width, model.height);
  std::ranges::fill(packed.pixels, 255);
  for (const auto& [source, channel] : {std::pair(roughness, 1), std::pair(metallic, 2)}) {
    if (!source) continue;
    const Image grey = source->resized(packed.width, packed.height, {.is_srgb = false, .is_box = true});
    for (std::size_t i = 0; i < packed.pixels.size() / 3; ++i)
      packed.pixels[3 * i + channel] = grey.pixels[i * grey.channels + channel];
  }
  return entry->second = keep(std::move(packed));
}

}  // namespace spindrift
