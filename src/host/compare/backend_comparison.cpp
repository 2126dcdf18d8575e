#include "host/compare/backend_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "host/compare/picture_difference.h"
#include "host/frame/checkpoint.h"
#include "host/frame/pass.h"
#include "host/io/image.h"
#include "host/render/pass_renderer.h"
#include "host/world/world.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"

namespace spindrift {
namespace {

Checkpoint::HostCopies read_buffers(Device& device, const Checkpoint& checkpoint) {
  Checkpoint::HostCopies copies;
  for (const std::span<std::byte> buffer : checkpoint.buffers)
    device.download(copies.emplace_back(buffer.size()).data(), buffer.data(), buffer.size());
  device.wait();
  return copies;
}

void overwrite_buffers(Device& device, const Checkpoint& checkpoint, const Checkpoint::HostCopies& copies) {
  for (std::size_t i = 0; i < copies.size(); ++i)
    device.upload(checkpoint.buffers[i].data(), copies[i].data(), copies[i].size());
  device.wait();
}

Verdict judge_pixels(const PictureDifference& difference, double least_psnr) {
  constexpr double kLeastShareWithinTwo = 0.995;
  return {"levels of 255", static_cast<double>(difference.largest), difference.rms,
          fmt::format("{:g} dB, {:g}% within 2", least_psnr, 100 * kLeastShareWithinTwo),
          difference.psnr >= least_psnr && difference.share_within_two >= kLeastShareWithinTwo};
}

}  // namespace

const StageVerdict* BackendComparison::first_divergence() const {
  const auto found = std::ranges::find(stages, false, &StageVerdict::passes);
  return found == stages.end() ? nullptr : &*found;
}

BackendComparison compare_backends(const World& world, const Pass& pass, std::unique_ptr<Device> reference,
                                   std::unique_ptr<Device> candidate, double least_psnr) {
  // Stages can be compared only if both have the very same camera, and so the same mesh.
  PassRenderer trusted(world, std::move(reference), open_cpu_device());
  PassRenderer tested(world, std::move(candidate), open_cpu_device());
  const Image blank(pass.rect.width, pass.rect.height, pass.layout.pixel_bytes());
  BackendComparison result{{}, blank, blank, {}};
  trusted.render(pass, result.reference.pixels.data());
  tested.render(pass, result.candidate.pixels.data());
  result.difference = measure_difference(result.reference, result.candidate);

  // Stages hold the results of one sample.
  Pass single = pass;
  single.samples = 1;
  Image expected = blank;
  Image fed = blank;
  std::map<std::string_view, Checkpoint::HostCopies> recorded;
  trusted.render(single, expected.pixels.data(),
                 [&](const Checkpoint& point) { recorded[point.name] = read_buffers(trusted.device(), point); });
  tested.render(single, fed.pixels.data(), [&](const Checkpoint& point) {
    const Checkpoint::HostCopies& truth = recorded.at(point.name);
    // A pass whose bins overflow runs again, and the later verdict stands.
    std::erase_if(result.stages, [&](const StageVerdict& row) { return row.name == point.name; });
    result.stages.push_back({point.judge(truth, read_buffers(tested.device(), point)), std::string(point.name)});
    overwrite_buffers(tested.device(), point, truth);
  });
  result.stages.push_back({judge_pixels(measure_difference(expected, fed), least_psnr), "final pixels"});
  result.stages.push_back({judge_pixels(result.difference, least_psnr), "end to end"});
  return result;
}

}  // namespace spindrift
