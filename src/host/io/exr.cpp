#include "host/io/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfFramesPerSecond.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "host/io/files.h"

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
  for (const ExrChannel& channel : channels)
    attributes.channels().insert(channel.name, Imf::Channel(channel.is_half ? Imf::HALF : Imf::FLOAT));
  if (!header.comment.empty()) Imf::addComments(attributes, header.comment);
  if (!header.id_names.empty()) attributes.insert("idNames", Imf::StringVectorAttribute(header.id_names));
  if (header.camera) {
    Imf::addChromaticities(attributes, Imf::Chromaticities());  // Rec. 709
    Imf::addWorldToCamera(attributes, header.camera->world_to_camera);
    Imf::addWorldToNDC(attributes, header.camera->world_to_ndc);
    Imf::addFramesPerSecond(attributes, Imf::guessExactFps(header.camera->frames_per_second));
  }
  stream_->file.emplace(*stream_, attributes);
}

ExrWriter::~ExrWriter() = default;

void ExrWriter::append(int rows, const std::vector<ExrChannel>& channels) {
  Imf::OutputFile& file = *stream_->file;
  const Imath::V2i size = file.header().dataWindow().size() + Imath::V2i(1);
  const Imath::V2i corner(0, file.currentScanLine());
  Imf::FrameBuffer pixels;
  std::vector<std::vector<Imath::half>> halves;  // the library converts only when it reads
  halves.reserve(channels.size());
  for (const ExrChannel& channel : channels) {
    const std::size_t row_stride = channel.row_stride > 0 ? channel.row_stride : channel.stride * size.x;
    if (!channel.is_half) {
      pixels.insert(channel.name, Imf::Slice::Make(Imf::FLOAT, channel.values, corner, size.x, rows,
                                                   channel.stride * sizeof(float), row_stride * sizeof(float)));
      continue;
    }
    Imath::half* out = halves.emplace_back(static_cast<std::size_t>(size.x) * rows).data();
    pixels.insert(channel.name, Imf::Slice::Make(Imf::HALF, out, corner, size.x, rows));
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < size.x; ++x) *out++ = channel.values[y * row_stride + x * channel.stride];
    }
  }
  file.setFrameBuffer(pixels);
  file.writePixels(rows);
  if (corner.y + rows < size.y) return;
  stream_->file.reset();  // which writes the table of offsets
  stream_->partial.commit();
}

bool is_complete_exr(const std::filesystem::path& path) try {
  Imf::InputFile file(path.c_str());
  const char* raw = nullptr;
  int size = 0;
  file.rawPixelData(file.header().dataWindow().max.y, raw, size);
  return file.isComplete();
} catch (const Iex::BaseExc&) {
  return false;
}

}  // namespace spindrift
