// Reads every channel of an EXR file as floats. Pixels count from the corner of its data window.
#pragma once

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include <cstddef>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "kernels/math/vector.h"

namespace spindrift {

struct ExrFile {
  explicit ExrFile(const std::string& path) {
    Imf::InputFile file(path.c_str());
    header = file.header();
    width = header.dataWindow().size().x + 1;
    height = header.dataWindow().size().y + 1;
    Imf::FrameBuffer pixels;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      std::vector<float>& values = channels[channel.name()];
      values.resize(static_cast<std::size_t>(width) * height);
      pixels.insert(channel.name(), Imf::Slice::Make(Imf::FLOAT, values.data(), header.dataWindow()));
    }
    file.setFrameBuffer(pixels);
    file.readPixels(header.dataWindow().min.y, header.dataWindow().max.y);
  }

  [[nodiscard]] double at(const std::string& channel, int x, int y) const {
    return channels.at(channel).at(y * width + x);
  }
  // `layer` ends in its dot.
  [[nodiscard]] Vec3d rgb(int x, int y, const std::string& layer = "") const {
    return {at(layer + "R", x, y), at(layer + "G", x, y), at(layer + "B", x, y)};
  }

  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int i = 0; i < width * height; ++i) visit(i % width, i / width);
  }
  [[nodiscard]] double sum(const std::string& channel) const {
    return std::accumulate(channels.at(channel).begin(), channels.at(channel).end(), 0.0);
  }

  Imf::Header header;
  int width = 0;
  int height = 0;
  std::map<std::string, std::vector<float>> channels;
};

}  // namespace spindrift
