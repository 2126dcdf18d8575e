// A checked scene. The meaning, unit, range and default of each value stand in scene/keys.cpp. Its parts can be
// compared, which is how world/world.cpp tells what it must prepare again.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "host/io/hdr_image.h"
#include "host/io/image.h"
#include "host/io/ndbc.h"
#include "host/io/primaries.h"
#include "host/io/spectrum_table.h"
#include "host/scene/fingerprint.h"
#include "host/scene/scene_objects.h"
#include "host/scene/track.h"
#include "host/scene/weather_tracks.h"
#include "kernels/film/display.h"
#include "kernels/film/lens.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/projection.h"

namespace spindrift {

struct JonswapWaves {
  double fetch;
  double gamma;
  bool is_tma;  // the TMA spectrum
  bool operator==(const JonswapWaves&) const = default;
};

struct PiersonMoskowitzWaves {
  bool operator==(const PiersonMoskowitzWaves&) const = default;
};

struct SwellWaves {
  double gamma;
  bool operator==(const SwellWaves&) const = default;
};

struct PhillipsWaves {
  double amplitude;
  double cutoff;
  double upwind;
  bool operator==(const PhillipsWaves&) const = default;
};

enum class Spreading { kDefault, kDonelanBanner, kCos2, kMitsuyasu, kHasselmann };

inline constexpr double kSwellSpread = 12;  // degrees, unless the scene gives one; taste

struct SpectralWaves {
  std::variant<JonswapWaves, PiersonMoskowitzWaves, SwellWaves, PhillipsWaves, BuoyRecord, SpectrumTable> shape;
  std::optional<double> height, period, spread;
  Spreading spreading;
  bool operator==(const SpectralWaves&) const = default;
};

struct GerstnerFan {
  int count;
  double height;
  double shortest, longest;
  double spread;
  double steepness;
  bool operator==(const GerstnerFan&) const = default;
};

struct SingleGerstnerWave {
  double amplitude;
  double wavelength;
  double steepness;
  double phase;
  std::optional<double> period;
  bool operator==(const SingleGerstnerWave&) const = default;
};

struct WaveSystem {
  std::string name;
  double from;
  std::variant<SpectralWaves, SingleGerstnerWave, GerstnerFan> shape;
  bool operator==(const WaveSystem&) const = default;
};

// A hero wave.
struct FocusedWave {
  std::string name;
  Vec2d position;
  double time, crest;
  bool breaks;
  std::optional<double> from;
  bool operator==(const FocusedWave&) const = default;
};

struct SceneLamp {
  VectorTrack position;
  std::optional<int> mount;
  Vec3d colour;  // of luminance 1
  Track intensity;
};

struct HeightMask {
  std::shared_ptr<const GreyImage> levels;
  Vec2d centre, size;
  bool operator==(const HeightMask&) const = default;
};

struct FlatBed {
  double depth;
  bool operator==(const FlatBed&) const = default;
};

struct Beach {
  Vec2d shore;
  double facing, slope;
  bool operator==(const Beach&) const = default;
};

struct Island {
  Vec2d centre;
  double radius, height, lagoon;
  bool operator==(const Island&) const = default;
};

struct HeightMap {
  std::shared_ptr<const GreyImage> metres;
  Vec2d centre, size;
  bool operator==(const HeightMap&) const = default;
};

struct SeabedSettings {
  std::variant<FlatBed, Beach, Island, HeightMap> shape;
  Vec3d color;
  std::shared_ptr<const Image> texture;
  Vec2d texture_centre, texture_size;
  double caustics, growth;
};

struct CameraSettings {
  VectorTrack position;
  Track heading, pitch, roll;
  std::optional<VectorTrack> look_at;
  std::optional<int> watched_object;      // in place of that point
  std::optional<RotationTrack> rotation;  // of a tracked camera
  std::array<Track, 2> shift;
  bool follows_surface = false;
  std::optional<int> followed_object;
  bool is_mounted = false;  // whether it also turns with that object
  enum class Lens { kHorizontalFov, kVerticalFov, kFocalLength, kOrthographic } lens = Lens::kHorizontalFov;
  Track lens_size;                // degrees of view, millimetres of focal length, or metres of width
  bool has_tracked_lens = false;  // from the camera's file
  double sensor_width = 0;        // mm
  std::optional<Track> f_stop, focus;
  std::optional<int> focused_object;
  LensType lens_type = LensType::kPinhole;  // or that of a panorama; `distortion` and `calibration` may bend a pinhole
  Distortion<double> distortion = {};
  // In widths and heights of the picture.
  struct Calibration {
    Vec2d focal_lengths, centre;
  };
  std::optional<Calibration> calibration;
};

enum class SkyType { kPhysical, kHdri, kGradient };
enum class ShadingModel { kPhysical, kClassic };
enum class Metering { kView, kScene, kOff };

struct SceneDescription {
  std::string name;
  std::vector<std::string> diagnostics;  // for the user: which records were picked, and warnings
  Fingerprint fingerprint;               // of the keys and the input files
  std::vector<std::filesystem::path> input_files;

  struct Output {
    int width, height;
    double fps;
    std::vector<int> frames;
    std::optional<std::string> path, codec;
    double quality;
    ColourSpace colour_space;
    double overscan;

    // The canvas is all that is drawn: the picture, and its overscan. The window is where the picture lies in it.
    [[nodiscard]] PixelRect window() const;
    [[nodiscard]] Extent canvas() const { return {width + 2 * window().x, height + 2 * window().y}; }
  } output;

  struct Time {
    double start, speed;
    std::optional<double> loop;
    bool operator==(const Time&) const = default;
  } time;

  struct Wind {
    double speed, from;
    bool operator==(const Wind&) const = default;
  } wind;

  struct Sea {
    std::int64_t seed;
    double gravity, choppiness;
    int resolution;
    bool repeat;
    std::vector<double> tiles;  // descending; empty to choose from the spectrum
    std::optional<double> depth;
    std::optional<HeightMask> mask;
    bool operator==(const Sea&) const = default;
  } sea;

  std::vector<WaveSystem> waves;  // the enabled ones, by name
  std::vector<FocusedWave> focused_waves = {};
  std::optional<SeabedSettings> seabed;
  std::vector<SceneObject> objects;  // by name
  std::vector<Ripple> ripples;
  CameraSettings camera;

  struct Sun {
    Track elevation, azimuth;
    std::optional<double> date = {};  // Unix time, at scene time 0; with `place`, it overrides those
    Vec2d place = {};
  } sun;

  struct Moon {
    Track elevation, azimuth;
    double phase;
  };
  std::optional<Moon> moon = {};
  std::vector<SceneLamp> lamps = {};

  struct Sky {
    SkyType type;
    double visibility, clouds, high_clouds;
    Vec3d zenith, horizon;
    std::shared_ptr<const HdrImage> image;
    double rotation;
    double rain = 0;
    bool has_moon = false;
    bool operator==(const Sky&) const = default;

    [[nodiscard]] bool has_clouds() const { return clouds > 0 || high_clouds > 0; }
    // Whether it is more than one table by the angle from the sun can hold.
    [[nodiscard]] bool has_backdrop() const { return has_clouds() || has_moon; }
  } sky;
  std::int64_t sky_seed;  // apart, since nothing is prepared from it

  struct Water {
    Vec3d absorption, scattering;
  } water;

  struct Foam {
    double amount, lifetime;
    bool operator==(const Foam&) const = default;
  } foam;

  struct Spray {
    double amount;
  } spray;

  struct Render {
    ShadingModel shading;
    Track exposure;
    ToneCurve tone_curve;
    double triangle_size;
    int samples;
    double shutter, bloom;
    bool is_transparent;
    Metering metering;
  } render;

  struct Film {
    double contrast, saturation, white_balance, vignette, grain;
  } film;

  // Where the weather is keyed, the values above are the extremes of the whole shot, which size its memory and bounds.
  std::optional<SeaTracks> sea_tracks = {};
  std::optional<SkyTracks> sky_tracks = {};

  // With the weather of that time. It keeps the tracks.
  [[nodiscard]] SceneDescription at(double seconds) const;
  // With the strongest wind, the highest and longest waves and the thickest weather, though they may never coincide.
  void take_extremes();
  [[nodiscard]] bool has_keyed_weather() const { return sea_tracks || sky_tracks; }
  [[nodiscard]] WindTrack wind_track() const {
    return sea_tracks ? sea_tracks->wind : WindTrack(Track(wind.speed), Track(wind.from));
  }

  [[nodiscard]] bool has_holdouts() const { return std::ranges::any_of(objects, &SceneObject::is_holdout); }
  [[nodiscard]] bool has_alpha() const { return render.is_transparent || has_holdouts(); }

  [[nodiscard]] bool has_rain() const { return sky.rain > 0 && render.shading == ShadingModel::kPhysical; }

  [[nodiscard]] bool has_slopes() const { return seabed && !std::holds_alternative<FlatBed>(seabed->shape); }

  static constexpr float kWhiteWaterWind = 6;  // m/s, below which whitecaps lie flat; taste
  // Whether any may leave the surface.
  [[nodiscard]] bool has_white_water() const {
    return spray.amount > 0 && render.shading == ShadingModel::kPhysical &&
           (wind.speed > kWhiteWaterWind || has_slopes() || std::ranges::any_of(focused_waves, &FocusedWave::breaks) ||
            std::ranges::any_of(objects, &SceneObject::may_throw_spray));
  }

  // Of scene time; 0 if time is frozen.
  [[nodiscard]] double frames_per_second() const { return std::abs(time.speed) < 1e-9 ? 0 : output.fps / time.speed; }
  [[nodiscard]] Instant later(const Instant& from, double seconds) const {
    return {from.frame + seconds * frames_per_second(), from.time + seconds};
  }
  [[nodiscard]] Instant instant(double frame) const {
    return {frame, time.start + (frame - 1) * time.speed / output.fps};
  }
};

}  // namespace spindrift
