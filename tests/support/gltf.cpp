#include "support/gltf.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/io/files.h"
#include "host/io/image.h"
#include "host/io/json.h"
#include "host/io/model.h"
#include "host/io/png.h"

namespace spindrift {
namespace {

const std::vector<float> kBoardCorners{-1, 0, 0, 1, 0, 0, 1, 2, 0, -1, 2, 0};
const std::vector<float> kBoardUvs{0, 1, 1, 1, 1, 0, 0, 0};
const std::vector<std::uint16_t> kBoardIndices{0, 1, 2, 0, 2, 3};

std::string as_word(std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  return {reinterpret_cast<const char*>(&word), 4};
}

}  // namespace

GltfBoard::GltfBoard() {
  json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}], "accessors": [], "bufferViews": [],
    "meshes": [{"primitives": [{"material": 0}]}], "images": [], "textures": [], "buffers": [{}]})");
  const Json attributes{{"POSITION", add_accessor(kBoardCorners, "VEC3")},
                        {"TEXCOORD_0", add_accessor(kBoardUvs, "VEC2")}};
  primitive()["attributes"] = attributes;
  primitive()["indices"] = add_accessor(kBoardIndices, "SCALAR", kUnsignedShort);
}

int GltfBoard::add_view(std::span<const std::byte> bytes) {
  json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
  buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size()).resize((buffer_.size() + 3) / 4 * 4);
  return static_cast<int>(json["bufferViews"].size()) - 1;
}

int GltfBoard::add_accessor(int view, std::size_t values, const std::string& type, int component_type,
                            bool is_normalised) {
  const std::map<std::string, int> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  json["accessors"].push_back({{"bufferView", view},
                               {"count", values / widths.at(type)},
                               {"type", type},
                               {"componentType", component_type},
                               {"normalized", is_normalised}});
  return static_cast<int>(json["accessors"].size()) - 1;
}

int GltfBoard::add_texture(const std::string& encoded) {
  const int view = add_view(std::as_bytes(std::span(encoded)));
  json["textures"].push_back({{"source", json["images"].size()}});
  json["images"].push_back({{"bufferView", view}, {"mimeType", "image/png"}});
  return static_cast<int>(json["textures"].size()) - 1;
}

int GltfBoard::add_texture(const Image& picture) {
  const TemporaryFolder folder;
  write_png(folder.path() / "a.png", picture.view(), Encoding::kSrgb);
  return add_texture(read_file(folder.path() / "a.png", 1 << 24));
}

void GltfBoard::save(const std::string& name) const {
  Json whole = json;
  whole["buffers"][0]["byteLength"] = buffer_.size();
  if (format_of(name) == ".gltf") {
    whole["buffers"][0]["uri"] = name + ".bin";
    write_file(name + ".bin", buffer_);
    return write_file(name, whole.dump());
  }
  std::string text = whole.dump();
  text.resize((text.size() + 3) / 4 * 4, ' ');
  write_file(name, "glTF" + as_word(2) + as_word(28 + text.size() + buffer_.size()) + as_word(text.size()) + "JSON" +
                       text + as_word(buffer_.size()) + std::string("BIN") + '\0' + buffer_);
}

Model GltfBoard::read() const {
  save("board.glb");
  return read_model("board.glb");
}

Image picture_of(int width, int height, const std::vector<int>& levels) {
  Image picture(width, height, static_cast<int>(levels.size()) / (width * height));
  std::ranges::copy(levels, picture.pixels.begin());
  return picture;
}

GltfBoard elaborate_board() {
  GltfBoard board;
  const int texture = board.add_texture(picture_of(2, 1, {200, 90, 30, 255, 30, 90, 200, 40}));
  const Json use{
      {"index", texture},
      {"extensions", {{"KHR_texture_transform", {{"offset", {0.1, 0.2}}, {"scale", {2, 3}}, {"rotation", 0.3}}}}}};
  board.json["samplers"] = {{{"wrapS", 33648}, {"wrapT", 33071}}};
  board.json["textures"][0]["sampler"] = 0;
  board.material() = {
      {"alphaMode", "BLEND"},
      {"normalTexture", use},
      {"emissiveTexture", use},
      {"emissiveFactor", {0.1, 0, 0}},
      {"extensions",
       {{"KHR_materials_pbrSpecularGlossiness",
         {{"diffuseTexture", use}, {"specularGlossinessTexture", use}, {"specularFactor", {0.3, 0.3, 0.3}}}}}}};
  const int places = board.add_accessor(std::vector<float>{-1.5f, 0, 0, 0, 0, -1}, "VEC3");
  const int moved = board.add_accessor(std::vector<float>(12, 0.1f), "VEC3");
  board.json["accessors"][moved]["sparse"] = {
      {"count", 1}, {"indices", {{"bufferView", 2}, {"componentType", 5123}}}, {"values", {{"bufferView", 0}}}};
  board.primitive()["targets"] = {{{"POSITION", moved}}};
  board.json["meshes"][0]["weights"] = {0.5};
  const int joints = board.add_accessor(std::vector<std::uint8_t>(16), "VEC4", GltfBoard::kUnsignedByte);
  const int weights = board.add_accessor(std::vector<float>(16, 0.25f), "VEC4");
  board.primitive()["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}, {"COLOR_0", weights}});
  board.json["skins"] = {{{"joints", {2}}}};
  board.json["nodes"] = {{{"mesh", 0},
                          {"children", {1, 2}},
                          {"extensions", {{"EXT_mesh_gpu_instancing", {{"attributes", {{"TRANSLATION", places}}}}}}}},
                         {{"mesh", 0}, {"skin", 0}},
                         {{"translation", {1, 0, 1}}, {"rotation", {0, 0.6, 0, 0.8}}}};
  return board;
}

GltfBoard draco_board() {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int uv = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  for (std::size_t face = 0; face < 2; ++face) {
    const auto corner = [&](std::size_t which) -> std::size_t { return kBoardIndices[3 * face + which]; };
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), &kBoardCorners[3 * corner(0)],
                                      &kBoardCorners[3 * corner(1)], &kBoardCorners[3 * corner(2)]);
    builder.SetAttributeValuesForFace(uv, draco::FaceIndex(face), &kBoardUvs[2 * corner(0)], &kBoardUvs[2 * corner(1)],
                                      &kBoardUvs[2 * corner(2)]);
  }
  draco::EncoderBuffer packed;
  static_cast<void>(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed));
  GltfBoard board;
  for (Json& accessor : board.json["accessors"]) accessor.erase("bufferView");
  const int view = board.add_view(std::as_bytes(std::span(packed.data(), packed.size())));
  board.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", view}, {"attributes", {{"POSITION", position}, {"TEXCOORD_0", uv}}}};
  board.json["extensionsRequired"] = {"KHR_draco_mesh_compression"};
  return board;
}

GltfBoard meshopt_board() {
  GltfBoard board;
  std::array<unsigned char, 1024> packed{};
  const auto replace_view = [&](int view, std::size_t size, const Json& how) {
    Json packing = board.json["bufferViews"][board.add_view(std::as_bytes(std::span(packed).first(size)))];
    packing.update(how);
    board.json["bufferViews"][view].update({{"buffer", 1}, {"extensions", {{"EXT_meshopt_compression", packing}}}});
  };
  std::array<float, 12> filtered{};
  meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, kBoardCorners.data());
  replace_view(0, meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 4, 12),
               {{"mode", "ATTRIBUTES"}, {"filter", "EXPONENTIAL"}, {"count", 4}, {"byteStride", 12}});
  replace_view(2, meshopt_encodeIndexBuffer(packed.data(), packed.size(), kBoardIndices.data(), 6),
               {{"mode", "TRIANGLES"}, {"count", 6}, {"byteStride", 2}});
  board.json["buffers"].push_back(
      {{"byteLength", 100}, {"extensions", {{"EXT_meshopt_compression", {{"fallback", true}}}}}});
  board.json["extensionsRequired"] = {"EXT_meshopt_compression"};
  return board;
}

}  // namespace spindrift
