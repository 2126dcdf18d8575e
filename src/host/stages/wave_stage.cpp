#include "host/stages/wave_stage.h"

#include <cstddef>

#include "host/frame/checkpoint.h"
#include "host/frame/error_metrics.h"
#include "host/frame/frame_state.h"
#include "host/frame/stage.h"
#include "host/waves/wave_simulation.h"
#include "kernels/math/fft_layout.h"
#include "kernels/math/lanes.h"
#include "kernels/texture/byte_map.h"
#include "kernels/texture/texel.h"
#include "kernels/waves/wave_maps.h"

namespace spindrift {
namespace {

// Each field is judged on its own scale. `pairs_per_row` leaves out any padding.
Errors field_errors(const Results<Pair<float>>& fields, int resolution, int pairs_per_row,
                    double (Errors::*scale_of)() const) {
  Errors errors;
  const std::size_t field_size = modes_per_field(resolution);
  for (std::size_t first = 0; first < fields.reference.size(); first += field_size) {
    const auto for_each_value = [&](const auto& visit) {
      for (std::size_t row = first; row < first + field_size; row += resolution / 2 + 1) {
        for (std::size_t i = row; i < row + pairs_per_row; ++i) {
          visit(fields.reference[i].x, fields.candidate[i].x);
          visit(fields.reference[i].y, fields.candidate[i].y);
        }
      }
    };
    Errors size;
    for_each_value([&](double reference, double /*candidate*/) { size.add(reference); });
    const double scale = (size.*scale_of)();
    for_each_value([&](double reference, double candidate) { errors.add(candidate - reference, scale); });
  }
  return errors;
}

Verdict judge_wave_maps(const Results<Texel>& shapes, const Results<TexelPair>& detail) {
  Errors errors;
  errors.add_texels<ShapeFormat>(shapes);
  errors.add_texel_pairs(detail, false);
  return errors.judge_packing_steps();
}

}  // namespace

MemoryNeed WaveStage::memory_needed(const MemoryQuery& job) {
  return {WaveSimulation::bytes_needed(job.scene, job.scene.sea.resolution, job.cascade_count), kLowerResolution};
}

void WaveStage::move_waves(const FrameState& frame) {
  const WaveMaps& maps = waves_.maps();
  const auto judge_spectra = [&](const Results<Pair<float>>& spectra) {
    return field_errors(spectra, maps.size, maps.size / 2 + 1, &Errors::largest)
        .judge_largest("of a field's peak", 1e-5);
  };
  const auto judge_fields = [&](const Results<Pair<float>>& fields) {
    return field_errors(fields, maps.size, maps.size / 2, &Errors::rms).judge_largest("of a field's RMS", 1e-4);
  };

  waves_.evolve(frame.instant.time);
  frame.checkpoint("spectrum", judge_spectra, waves_.fields());
  if (maps.cascade_count == 0) return;
  waves_.transform();
  waves_.add_rise();
  frame.checkpoint("wave maps", judge_fields, waves_.fields());
  waves_.build_maps();
  frame.checkpoint("packed maps", judge_wave_maps, waves_.texels(), waves_.detail());
}

void WaveStage::run(FrameState& frame) {
  if (frame.is_new_instant) move_waves(frame);
  frame.sea.waves = waves_.field_around(frame.camera.anchor, frame.instant.time);
}

}  // namespace spindrift
