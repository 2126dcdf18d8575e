// Reads every channel of an EXR file as floats.
#pragma once

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

struct ExrFile {
  explicit ExrFile(const std::string& path) {
    Imf::InputFile file(path.c_str());
    header = file.header();
    width = header.dataWindow().max.x + 1;
    height = header.dataWindow().max.y + 1;
    Imf::FrameBuffer pixels;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      std::vector<float>& values = channels[channel.name()];
      values.resize(static_cast<std::size_t>(width) * height);
      pixels.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, values.data(), header.dataWindow()));
    }
    file.setFrameBuffer(pixels);
    file.readPixels(0, height - 1);
  }

  [[nodiscard]] double at(const std::string& channel, int x, int y) const {
    return channels.at(channel).at(y * width + x);
  }
  [[nodiscard]] Vec3d rgb(int x, int y) const { return {at("R", x, y), at("G", x, y), at("B", x, y)}; }

  Imf::Header header;
  int width = 0;
  int height = 0;
  std::map<std::string, std::vector<float>> channels;
};

}  // namespace spindrift
