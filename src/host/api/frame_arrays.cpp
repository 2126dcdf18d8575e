#include "host/api/frame_arrays.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>

#include "host/api/gpu_heap.h"
#include "host/frame/pass.h"
#include "host/frame/rectangles.h"
#include "host/scene/scene.h"
#include "kernels/device/buffer.h"
#include "kernels/device/device.h"
#include "kernels/film/copy_channels.h"
#include "kernels/film/output_image.h"
#include "kernels/math/lanes.h"
#include "kernels/raster/projection.h"
#include "spindrift/array.h"

namespace spindrift {
namespace {

template <class T>
Array<T> make_array(int height, int width, int channels, GpuHeap* heap) {
  Array<T> array{nullptr, height, width, channels, heap != nullptr ? std::optional(heap->index()) : std::nullopt};
  const std::size_t bytes = array.size() * sizeof(T);
  array.values = std::static_pointer_cast<T>(
      heap != nullptr ? heap->allocate(bytes)
                      : std::shared_ptr<void>(::operator new(bytes), [](void* memory) { ::operator delete(memory); }));
  return array;
}

// `copy` has all but its destination.
template <class T>
void copy_rows(Device& device, CopyChannels<T> copy, const Array<T>& array, int first_row) {
  T* rows = row_of(array.values.get(), first_row, array.width * array.channels);
  if (!device.is_gpu() || array.gpu) {
    copy.packed = rows;
    return device.run(copy);
  }
  const Buffer<T> packed(device, static_cast<std::size_t>(copy.size.height) * array.width * array.channels);
  copy.packed = packed.data();
  device.run(copy);
  device.download(rows, packed.data(), packed.bytes());
  device.wait();
}

}  // namespace

void FrameArrays::take(Device& device, const Pass& band, std::uint8_t* pixels, const SceneDescription::Output& output) {
  const Extent size{band.rect.width, band.rect.height};
  const auto made = [&]<class T>(Array<T>& array, const Extent& whole, int channels) -> const Array<T>& {
    if (!array.values) array = make_array<T>(whole.height, whole.width, channels, heap.get());
    return array;
  };
  layout = band.layout;

  const PixelRect window = output.window();
  const PixelRect shown = overlap(band.rect, window);
  const OutputImage display = band.display_image(pixels).from(window.x, shown.y - band.rect.y);
  const int step = display.layout.pixel_bytes();
  const auto take_bytes = [&](Array<std::uint8_t>& array, int first, int channels) {
    if (is_empty(shown)) return;
    copy_rows<std::uint8_t>(
        device, {display.corner + first, size.width * step, step, 1, {shown.width, shown.height}, channels, nullptr},
        made(array, {window.width, window.height}, channels), shown.y - window.y);
  };
  if (step == 3 && !heap && output.overscan == 0) {
    device.download(row_of(made(rgb, output.canvas(), 3).values.get(), band.rect.y, 3 * size.width), display.corner,
                    band.bytes_in(display.layout));
  } else {
    take_bytes(rgb, 0, 3);
  }
  if (step == 4) take_bytes(alpha, 3, 1);
  if (layout.format != PixelFormat::kLinear) return;

  const OutputImage image{pixels, size.width, layout};
  const auto take_floats = [&](Array<float>& array, int first, int channels) {
    copy_rows<float>(
        device, {image.words(0, first), size.width * layout.pixel_bytes() / 4, 1, size.width, size, channels, nullptr},
        made(array, output.canvas(), channels), band.rect.y);
  };
  take_floats(linear, 0, 3);
  take_floats(linear_alpha, 3, 1);
  for (int i = 0; i < kAovCount; ++i) {
    const auto pass = static_cast<Aov>(i);
    if (layout.has(pass)) take_floats(passes[i], layout.first_channel(pass), layout.width_of(pass));
  }
}

FrameArrays FrameArrays::on_host() const {
  FrameArrays copy = *this;
  copy.heap = nullptr;
  const auto fetch = [&]<class T>(Array<T>& array) {
    if (!array.gpu) return;
    const Array<T> near = make_array<T>(array.height, array.width, array.channels, nullptr);
    heap->download(near.values.get(), array.values.get(), array.size() * sizeof(T));
    array = near;
  };
  fetch(copy.rgb);
  fetch(copy.alpha);
  fetch(copy.linear);
  fetch(copy.linear_alpha);
  for (Array<float>& pass : copy.passes) fetch(pass);
  return copy;
}

}  // namespace spindrift
