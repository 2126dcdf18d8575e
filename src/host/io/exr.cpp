#include "host/io/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <list>
#include <memory>
#include <new>
#include <optional>
#include <vector>

#include "host/base/errors.h"
#include "host/base/out_of_memory.h"
#include "host/io/frame_rate.h"
#include "host/io/image.h"
#include "host/io/partial_file.h"
#include "host/io/primaries.h"

namespace spindrift {

struct ExrWriter::Stream : Imf::OStream {
  explicit Stream(const std::filesystem::path& path) : Imf::OStream(path.c_str()), partial(path) {}

  void write(const char* bytes, int count) override { partial.append({bytes, static_cast<std::size_t>(count)}); }
  std::uint64_t tellp() override { return partial.position(); }
  void seekp(std::uint64_t position) override { partial.seek(static_cast<long>(position)); }

  PartialFile partial;
  std::optional<Imf::OutputFile> file;
};

ExrWriter::ExrWriter(const std::filesystem::path& path, const ExrHeader& header,
                     const std::vector<ExrChannel>& channels)
    : stream_(std::make_unique<Stream>(path)) {
  Imf::Header attributes(header.width, header.height);
  attributes.dataWindow() = {-header.overscan, header.data_size() - header.overscan - Imath::V2i(1)};
  for (const ExrChannel& channel : channels)
    attributes.channels().insert(channel.name, Imf::Channel(channel.is_half ? Imf::HALF : Imf::FLOAT));
  if (!header.comment.empty()) Imf::addComments(attributes, header.comment);
  if (!header.id_names.empty()) attributes.insert("idNames", Imf::StringVectorAttribute(header.id_names));
  if (header.camera) {
    Imf::addChromaticities(attributes, primaries_of(header.colour_space));
    attributes.insert("displayGain", Imf::FloatAttribute(header.display_gain));
    Imf::addWorldToCamera(attributes, header.camera->world_to_camera);
    if (header.camera->world_to_ndc) Imf::addWorldToNDC(attributes, *header.camera->world_to_ndc);
    const FrameRate rate = exact_frame_rate(header.camera->frames_per_second);
    Imf::addFramesPerSecond(attributes, Imf::Rational(rate.frames, rate.seconds));
  }
  noticing_failed_allocations([&] { stream_->file.emplace(*stream_, attributes); });
}

ExrWriter::~ExrWriter() = default;

void ExrWriter::append(int rows, const std::vector<ExrChannel>& channels) {
  Imf::OutputFile& file = *stream_->file;
  const Imath::Box2i window = file.header().dataWindow();
  const Imath::V2i size = window.size() + Imath::V2i(1);
  const Imath::V2i corner(window.min.x, file.currentScanLine());
  Imf::FrameBuffer pixels;
  std::list<std::vector<Imath::half>> halves;  // the library converts only when it reads
  std::list<std::vector<float>> negated;
  for (const ExrChannel& channel : channels) {
    const std::size_t row_stride = channel.row_stride > 0 ? channel.row_stride : channel.stride * size.x;
    const auto insert_copy = [&](auto& copies, Imf::PixelType type) {
      auto* out = copies.emplace_back(static_cast<std::size_t>(size.x) * rows).data();
      pixels.insert(channel.name, Imf::Slice::Make(type, out, corner, size.x, rows));
      const float sign = channel.is_negated ? -1 : 1;
      for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < size.x; ++x) *out++ = sign * channel.values[y * row_stride + x * channel.stride];
      }
    };
    if (channel.is_half) {
      insert_copy(halves, Imf::HALF);
    } else if (channel.is_negated) {
      insert_copy(negated, Imf::FLOAT);
    } else {
      pixels.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.values, corner, size.x, rows,
                                                   channel.stride * sizeof(float), row_stride * sizeof(float)));
    }
  }
  file.setFrameBuffer(pixels);
  noticing_failed_allocations([&] { file.writePixels(rows); });
  if (corner.y + rows <= window.max.y) return;
  stream_->file.reset();  // which writes the table of offsets
  stream_->partial.flush();
  // OpenEXR leaves out a block that it had no memory to compress, and says nothing.
  if (!is_complete_exr(stream_->partial.path())) throw std::bad_alloc();
  stream_->partial.commit();
}

ExrImage read_exr(const std::filesystem::path& path) try {
  return noticing_failed_allocations([&] {
    Imf::InputFile file(path.c_str());
    const Imath::Box2i window = file.header().dataWindow();
    ExrImage image{window.size().x + 1, window.size().y + 1, {}};
    if (std::max(image.width, image.height) > kMaxImageSide)
      throw InputError("\"{}\" is past the limit of {} pixels a side", path.string(), kMaxImageSide);
    if (!file.isComplete()) throw InputError("can't read \"{}\" as OpenEXR: it is cut short", path.string());
    Imf::FrameBuffer pixels;
    for (auto channel = file.header().channels().begin(); channel != file.header().channels().end(); ++channel) {
      std::vector<float>& values = image.channels[channel.name()];
      values.resize(static_cast<std::size_t>(image.width) * image.height);
      pixels.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, values.data(), window));
    }
    file.setFrameBuffer(pixels);
    file.readPixels(window.min.y, window.max.y);
    return image;
  });
} catch (const Iex::BaseExc& error) {
  throw InputError("can't read \"{}\" as OpenEXR: {}", path.string(), error.what());
}

bool is_complete_exr(const std::filesystem::path& path) try {
  return noticing_failed_allocations([&] {
    Imf::InputFile file(path.c_str());
    const char* raw = nullptr;
    int size = 0;
    file.rawPixelData(file.header().dataWindow().max.y, raw, size);
    return file.isComplete();
  });
} catch (const Iex::BaseExc&) {
  return false;
}

}  // namespace spindrift
