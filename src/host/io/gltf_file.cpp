#include "host/io/gltf_file.h"

#include <ImathMatrix.h>
#include <ImathQuat.h>
#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "host/base/errors.h"
#include "host/io/files.h"
#include "host/io/model_textures.h"

namespace spindrift {
namespace {

// tinygltf recurses through nested values, and takes a plus in a URI for a space. It also refuses what extensions need:
// a buffer that only stands for decompressed data, a data URI of WebP, and Draco's indices, which have no buffer view.
// It drops an animation with no node, so a JSON pointer to what is animated is moved into the path.
std::string json_for_tinygltf(std::string_view text) try {
  using Document = nlohmann::json;
  constexpr int kMaxDepth = 200;
  Document document = Document::parse(text);
  std::vector<std::pair<const Document*, int>> stack{{&document, 0}};
  while (!stack.empty()) {
    const auto [value, depth] = stack.back();
    stack.pop_back();
    if (depth > kMaxDepth) throw InputError("its JSON is past the limit of {} levels", kMaxDepth);
    for (const Document& member : *value) {
      if (member.is_structured()) stack.emplace_back(&member, depth + 1);
    }
  }
  const std::string plain_data = "data:application/octet-stream;base64,";
  const auto mend_uri = [&](Document& owner) {
    std::string uri = owner.value("uri", "");
    if (uri.starts_with("data:")) {
      uri = plain_data + uri.substr(uri.find(',') + 1);
    } else {
      std::string escaped;
      for (const char letter : uri) escaped += letter == '+' ? "%2B" : std::string(1, letter);
      uri = escaped;
    }
    if (!uri.empty()) owner["uri"] = std::move(uri);
  };
  for (Document& buffer : document["buffers"]) {
    // Only the first can be a GLB file's own chunk.
    const bool lacks_data = !buffer.contains("uri") && &buffer != &document["buffers"].front();
    if (lacks_data || buffer.contains(Document::json_pointer("/extensions/EXT_meshopt_compression/fallback")))
      buffer = {{"byteLength", 1}, {"uri", plain_data + "AA=="}};
    mend_uri(buffer);
  }
  for (Document& image : document["images"]) mend_uri(image);
  for (Document& mesh : document["meshes"]) {
    for (Document& primitive : mesh["primitives"]) {
      if (primitive.contains(Document::json_pointer("/extensions/KHR_draco_mesh_compression")))
        primitive.erase("indices");
    }
  }
  const Document::json_pointer pointer("/target/extensions/KHR_animation_pointer/pointer");
  for (Document& animation : document["animations"]) {
    if (!animation.contains("channels")) continue;
    for (Document& channel : animation["channels"]) {
      if (channel.contains(pointer)) channel["target"] = {{"node", 0}, {"path", Document(channel[pointer])}};
    }
  }
  return document.dump();
} catch (const nlohmann::json::exception& error) {
  const std::string_view message = error.what();
  throw InputError("it is damaged or cut off: {:.200}", message.substr(message.find(' ') + 1));
}

// A GLB file has a header of 12 bytes, and then chunks, each of which starts with its length and type.
std::string glb_for_tinygltf(std::string_view bytes) {
  constexpr std::size_t kFileLength = 8, kJsonLength = 12, kJsonStart = 20, kChunkHeader = 8;
  const auto word_at = [&](std::size_t place) {
    if (place + 4 > bytes.size()) throw InputError("it is cut off");
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + place, 4);
    return word;
  };
  if (word_at(kFileLength) > bytes.size()) throw InputError("it is cut off");
  bytes = bytes.substr(0, word_at(kFileLength));
  const std::size_t json_end = kJsonStart + word_at(kJsonLength);
  if (json_end > bytes.size() ||
      (json_end < bytes.size() && json_end + kChunkHeader + word_at(json_end) > bytes.size()))
    throw InputError("a chunk of it is cut off");
  std::string json = json_for_tinygltf(bytes.substr(kJsonStart, json_end - kJsonStart));
  json.resize((json.size() + 3) / 4 * 4, ' ');
  std::string result = std::string(bytes.substr(0, kJsonStart)).append(json).append(bytes.substr(json_end));
  for (const auto& [place, length] : {std::pair(kFileLength, result.size()), std::pair(kJsonLength, json.size())}) {
    const auto word = static_cast<std::uint32_t>(length);
    std::memcpy(result.data() + place, &word, 4);
  }
  return result;
}

struct GltfSurroundings {
  std::filesystem::path folder;
  std::vector<std::filesystem::path>& dependencies;
  std::uintmax_t bytes_read = 0;
};

// Only the library decodes percent-encoded names, so files are found and recorded from within it.
template <class Callbacks>
Callbacks callbacks_for(GltfSurroundings& surroundings) {
  Callbacks callbacks{};
  callbacks.user_data = &surroundings;
  callbacks.ExpandFilePath = [](const std::string& name, void* data) {
    const auto& around = *static_cast<GltfSurroundings*>(data);
    return around.dependencies.emplace_back(find_referenced_file(around.folder, name)).string();
  };
  callbacks.FileExists = [](const std::string& name, void* data) {
    // The library reads a file again each time that it is named.
    constexpr std::uintmax_t kMostBytes = std::uintmax_t{8} << 30;
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(name, failure);
    std::uintmax_t& total = static_cast<GltfSurroundings*>(data)->bytes_read;
    total += failure ? 0 : size;
    if (total > kMostBytes) throw InputError("the files that it names are past the limit of {} GiB", kMostBytes >> 30);
    return !failure;
  };
  callbacks.ReadWholeFile = tinygltf::ReadWholeFile;
  callbacks.WriteWholeFile = tinygltf::WriteWholeFile;
  // Releases after Debian 12's have one more callback, and require all to be set.
  if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
    callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string& name, void*) {
      std::error_code failure;
      *size = std::filesystem::file_size(name, failure);
      return !failure;
    };
  }
  return callbacks;
}

// The library has not checked the range of an image in a buffer view, so that is left for bytes_of_view.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*data*/) {
  if (image->bufferView < 0 && size > 0) image->image.assign(bytes, bytes + size);
  return true;
}

}  // namespace

tinygltf::Model load_gltf(const std::filesystem::path& path, std::vector<std::filesystem::path>& dependencies) {
  std::string bytes = read_file(path, std::numeric_limits<int>::max());
  const bool is_binary = bytes.starts_with("glTF");
  bytes = is_binary ? glb_for_tinygltf(bytes) : json_for_tinygltf(bytes);
  GltfSurroundings surroundings{std::filesystem::absolute(path).parent_path(), dependencies};
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(callbacks_for<tinygltf::FsCallbacks>(surroundings));
  parser.SetImageLoader(keep_encoded, nullptr);
  tinygltf::Model file;
  std::string error;
  std::string warning;
  bool is_read = false;
  try {
    is_read = is_binary
                  ? parser.LoadBinaryFromMemory(&file, &error, &warning,
                                                reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size())
                  : parser.LoadASCIIFromString(&file, &error, &warning, bytes.data(), bytes.size(), "");
  } catch (const std::out_of_range&) {
    error = "a buffer is empty";
  }
  if (!is_read && error.starts_with("File not found"))
    throw InputError("a part is missing. {:.300}", error.substr(0, error.find('\n')));
  if (!is_read) throw InputError("it is damaged or cut off: {:.200}", error.substr(0, error.find('\n')));
  return file;
}

Imath::M44d trs_matrix(const std::vector<double>& s, const std::vector<double>& q, const std::vector<double>& t) {
  Imath::M44d matrix;
  if (s.size() == 3) matrix.setScale(Imath::V3d(s[0], s[1], s[2]));
  if (q.size() == 4) matrix *= Imath::Quatd(q[3], q[0], q[1], q[2]).normalized().toMatrix44();
  if (t.size() == 3) matrix *= Imath::M44d().setTranslation(Imath::V3d(t[0], t[1], t[2]));
  return matrix;
}

Imath::M44d node_matrix(const tinygltf::Node& node, const std::vector<double>& s, const std::vector<double>& q,
                        const std::vector<double>& t) {
  if (node.matrix.size() != 16) return trs_matrix(s, q, t);
  Imath::M44d matrix;
  std::ranges::copy(node.matrix, matrix.getValue());
  return matrix;
}

std::span<const unsigned char> bytes_of_buffer(const tinygltf::Model& file, int buffer, double offset, double length) {
  const std::span<const unsigned char> bytes = gltf_item(file.buffers, buffer, "buffer").data;
  if (!(std::min(offset, length) >= 0 && offset + length <= static_cast<double>(bytes.size())))
    throw InputError("a view runs past the end of buffer {}", buffer);
  return bytes.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(length));
}

std::span<const unsigned char> bytes_of_view(const tinygltf::Model& file, int view) {
  const tinygltf::BufferView& found = gltf_item(file.bufferViews, view, "buffer view");
  return bytes_of_buffer(file, found.buffer, static_cast<double>(found.byteOffset),
                         static_cast<double>(found.byteLength));
}

}  // namespace spindrift
