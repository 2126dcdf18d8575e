#include "host/waves/focusing.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

#include "host/base/angles.h"
#include "host/base/errors.h"
#include "host/coast/coast.h"
#include "host/coast/wave_trains.h"
#include "host/scene/scene.h"
#include "host/sea/dispersion.h"
#include "host/sea/sea.h"
#include "host/sea/spectrum.h"
#include "host/sea/trochoids.h"
#include "host/waves/focused_waves.h"
#include "host/waves/wave_simulation.h"
#include "kernels/device/cpu/cpu_device.h"
#include "kernels/device/device.h"
#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/sea/wave_field.h"
#include "kernels/surface/query_water.h"

namespace spindrift {
namespace {

constexpr double kCrestPerDepth = 0.8;  // measured: the highest solitary wave (McCowan 1894)

// A sum of copies of the sea's autocorrelation, each about its own point. They share the same wave trains.
class GroupShape {
 public:
  GroupShape(const SceneDescription& scene, const FocusedWave& wanted) : wanted_(wanted) {
    constexpr int kTrains = 64;
    constexpr double kHighest = 5;  // times the peak's frequency; taste
    const SceneDescription then = scene.at(wanted.time);
    const Dispersion dispersion = dispersion_of(then);
    wavelength_ = peak_wavelength(then);
    period_ = kTurn / dispersion.frequency(kTurn / wavelength_);
    trains_ = sample_wave_trains(then, kHighest * kTurn / period_, 0x1p23, kTrains);
    if (trains_.empty()) throw InputError("waves.{} is made of the sea's own waves, which are too low", wanted.name);
    // Each train's amplitude becomes its share of the height. A high crest is more peaked than a linear one.
    constexpr double kPeaking = 1;  // the exponent of the frequency; taste
    double total = 0;
    for (Trochoid& train : trains_)
      total += train.amplitude = square(train.amplitude) / std::pow(train.period, kPeaking);
    Vec2d mean{1e-12, 0};
    for (Trochoid& train : trains_) mean = mean + train.direction * (train.amplitude /= total);
    const double turn = wanted.from ? *wanted.from + 180 - bearing_along(mean) : 0;
    direction_ = toward_bearing(bearing_along(mean) + turn);
    for (Trochoid& train : trains_) {
      train.direction = toward_bearing(bearing_along(train.direction) + turn);
      const double k = kTurn / train.wavelength;
      train.horizontal_amplitude = scene.sea.choppiness * dispersion.orbit_ratio(k);
      wave_number_ += train.amplitude * k;
      strain_ += train.amplitude * k * train.horizontal_amplitude;
    }
    weights_.resize(trains_.size());
  }

  // `place` is from the focus, and `height` is what the copy adds there.
  void add(const Vec2d& place, double height) {
    for (std::size_t i = 0; i < trains_.size(); ++i)
      weights_[i] += height * std::polar(1.0, -phase_of(trains_[i], place));
  }

  [[nodiscard]] double correlation(const Vec2d& lag) const {
    double sum = 0;
    for (const Trochoid& train : trains_) sum += train.amplitude * std::cos(phase_of(train, lag));
    return sum;
  }

  // What all the copies add at the focus.
  [[nodiscard]] double height() const {
    double sum = 0;
    for (std::size_t i = 0; i < trains_.size(); ++i) sum += trains_[i].amplitude * weights_[i].real();
    return sum;
  }

  [[nodiscard]] WaveGroup group(const Vec2d& focus) const {
    // Taste: the strains of its orbits and of its lean, which together stop short of a fold; and its roller.
    constexpr double kMostStrain = 0.55, kLeanStrain = 0.5, kMostLean = 1.5, kHeapPerCrest = 0.12;
    const double size = std::max(std::abs(height()), 0.5 * wanted_.crest);
    WaveGroup group{focus,
                    wanted_.time,
                    trains_,
                    direction_,
                    wavelength_,
                    period_,
                    wanted_.crest / kCrestPerDepth,
                    wanted_.breaks ? std::min(kLeanStrain / (wave_number_ * size), kMostLean) / size : 0,
                    wanted_.breaks ? kHeapPerCrest * wanted_.crest : 0};
    const double orbits = std::min(kMostStrain / (strain_ * size + 1e-30), 1.0);
    for (std::size_t i = 0; i < trains_.size(); ++i) {
      Trochoid& wave = group.waves[i];
      wave.phase = 0.25 + std::arg(weights_[i]) / kTurn;
      wave.amplitude *= std::abs(weights_[i]);
      wave.horizontal_amplitude *= orbits * wave.amplitude;
    }
    return group;
  }

  [[nodiscard]] double wavelength() const { return wavelength_; }

 private:
  static double phase_of(const Trochoid& train, const Vec2d& place) {
    return kTurn * dot(train.direction, place) / train.wavelength;
  }

  FocusedWave wanted_;
  std::vector<Trochoid> trains_;  // their horizontal amplitudes are per unit of the vertical
  Vec2d direction_{};
  double wavelength_, period_;
  std::vector<std::complex<double>> weights_;
  double wave_number_ = 0, strain_ = 0;
};

// What the water does round a rest position.
struct Summit {
  Vec3d offset;   // at that position
  double excess;  // m by which the highest water near it is higher
  Vec2d top;      // m to that water
};

class Focuser {
 public:
  Focuser(const SceneDescription& scene, const WaveSimulation::Inputs& beneath)
      : scene_(scene), sea_(*device_, beneath), focused_{{}, scene.time.loop} {
    for (const FocusedWave& wanted : scene.focused_waves)
      focused_.groups.push_back(shapes_.emplace_back(scene, wanted).group(wanted.position));
  }

  FocusedWaves focus_all() {
    // Each is part of the sea beneath the others.
    for (int round = shapes_.size() > 1 ? 3 : 1; round > 0; --round) {
      for (std::size_t i = 0; i < shapes_.size(); ++i) focus(i);
    }
    return focused_;
  }

 private:
  Summit survey(const Vec2d& centre, double time, double side) {
    constexpr int kAlong = 9, kAcross = 13;  // blocks, which make about a square of samples with one in its middle
    constexpr int kSamples = kAlong * kPlaneRows;
    const auto spacing = static_cast<float>(side / kSamples);
    std::vector<FloatOutline> blocks;
    for (int block = 0; block < kAlong * kAcross; ++block) {
      const Vec2<int> place{(block % kAlong - kAlong / 2) * kPlaneRows, (block / kAlong - kAcross / 2) * kPlaneColumns};
      blocks.push_back({convert<float>(place) * spacing, {spacing, 0}, {0, spacing}, 1e-3f, 0});
    }
    const FocusedWaves::Placed placed = focused_.around(centre, time, false);
    WaveField field = sea_.field_around(centre, time);
    field.focused = placed.field();
    std::vector<Quad<float>> offsets(blocks.size() * kPlaneSamples);
    device_->run(SampleUnderFloats{field, {}, blocks.data(), static_cast<int>(blocks.size()), offsets.data()});
    device_->wait();

    const auto top = static_cast<int>(std::ranges::max_element(offsets, {}, &Quad<float>::y) - offsets.begin());
    const Vec2<int> within{top % kPlaneSamples / kPlaneColumns - kPlaneRows / 2,
                           top % kPlaneColumns - kPlaneColumns / 2};
    const Quad<float>& middle = offsets[offsets.size() / 2];
    return {convert<double>(xyz(middle)), offsets[top].y - middle.y,
            convert<double>(blocks[top / kPlaneSamples].centre + convert<float>(within) * spacing)};
  }

  // Each step brings the focus to the crest's height, and takes down the highest water near it that is higher still
  // (Kaczmarz 1937). Short waves leave some, which is put as far above `crest` as the focus is below it.
  void focus(std::size_t index) {
    constexpr int kFirstLowering = 3, kLastLowering = 70, kSteps = 84;
    constexpr double kSearched = 0.5;                                              // wavelengths; taste
    constexpr double kTolerated = 0.01, kMostShortfall = 0.025, kSettled = 0.001;  // of the crest
    constexpr double kDamping = 0.08;  // since only huge waves could tell two near points apart; taste
    const FocusedWave& wanted = scene_.focused_waves[index];
    GroupShape& shape = shapes_[index];
    sea_.go_to(wanted.time);
    const Sea& sea = *sea_.sea_at_time(wanted.time);
    const bool stands_out = wanted.crest > 2 * sea.height_deviation;
    const double most_height = 3 * wanted.crest + 2 * sea.highest;  // or two heroes at one place would never settle
    WaveGroup& group = focused_.groups[index];
    for (int step = 0; step < kSteps; ++step) {
      const Summit summit = survey(group.focus, wanted.time, kSearched * shape.wavelength());
      const double shortfall = stands_out ? std::min(0.5 * summit.excess, kMostShortfall * wanted.crest) : 0;
      const double height =
          std::clamp(shape.height() + wanted.crest - shortfall - summit.offset.y, -most_height, most_height);
      const bool is_overtopped = stands_out && summit.excess > kTolerated * wanted.crest;
      const Vec2d miss = group.focus + horizontal(summit.offset) - wanted.position;
      if (!is_overtopped && std::hypot(height - shape.height(), miss.x, miss.y) < kSettled * wanted.crest) return;
      if (is_overtopped && step >= kFirstLowering && step < kLastLowering)
        shape.add(summit.top,
                  -std::min(summit.excess, wanted.crest) / (1 - shape.correlation(summit.top) + kDamping) / 2);
      shape.add({}, height - shape.height());
      group = shape.group(mix(group.focus, wanted.position - horizontal(summit.offset), 0.7));
    }
  }

  const SceneDescription& scene_;
  std::unique_ptr<Device> device_ = open_cpu_device();
  WaveSimulation sea_;
  std::vector<GroupShape> shapes_;
  FocusedWaves focused_;
};

}  // namespace

void check_focused_waves(const SceneDescription& scene, const Coast* coast) {
  constexpr double kMostCrest = 0.25;  // of the wavelength: well past what water can stand; taste
  for (const FocusedWave& wave : scene.focused_waves) {
    const double length = peak_wavelength(scene.at(wave.time));
    if (length == 0)
      throw InputError(
          "waves.{} is made of the sea's own spectrum, and there is none at {:g} s; raise the wind, or add a swell",
          wave.name, wave.time);
    const double depth = std::min(scene.sea.depth.value_or(INFINITY),
                                  coast != nullptr ? -coast->terrain.height(wave.position) : INFINITY);
    if (wave.crest > kCrestPerDepth * depth)
      throw InputError(
          "waves.{}.crest is {:g} m, but water {:.3g} m deep can't bear more than {:.3g} m; lower it, or move it",
          wave.name, wave.crest, std::max(depth, 0.0), kCrestPerDepth * std::max(depth, 0.0));
    if (wave.crest > kMostCrest * length)
      throw InputError(
          "waves.{}.crest is {:g} m, past the limit of {:.3g} m for waves {:.3g} m long; lower it, or raise the sea's "
          "period",
          wave.name, wave.crest, kMostCrest * length, length);
  }
}

FocusedWaves focus_waves(const SceneDescription& scene, const WaveSimulation::Inputs& beneath) {
  return Focuser(scene, beneath).focus_all();
}

}  // namespace spindrift
