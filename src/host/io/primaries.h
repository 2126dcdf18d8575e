// Linear RGB colour spaces. Spindrift's own is that of Rec. 709.
#pragma once

#include <ImathMatrix.h>
#include <ImfChromaticities.h>

namespace spindrift {

enum class ColourSpace { kRec709, kAcesCg };

Imf::Chromaticities primaries_of(ColourSpace space);

// For row vectors. White stays white, by the Bradford transform (Lam 1985). Primaries that span no colour space, such
// as the zeros that some programs write, count as Rec. 709's.
Imath::M33f between_primaries(const Imf::Chromaticities& from, const Imf::Chromaticities& to);

}  // namespace spindrift
