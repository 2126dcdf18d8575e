// The materials of meshes, and their textures.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/texture/map_array.h"
#include "kernels/texture/mip_map.h"
#include "kernels/texture/noise.h"
#include "kernels/texture/texel.h"

namespace spindrift {

// Each record of a material ends with a layer of the textures, or with -1 for none.
enum MaterialRecord : int {
  kFinishRecord,    // roughness, metallic and specular; a layer of factors on red, green, blue, roughness and metallic
  kEmissionRecord,  // red, green and blue; a layer of factors on them
  kReliefRecord,    // opacity, the normal map's scale, and 1 for a mask; a layer of the normal's x and y, and coverage
  kSamplerRecord,   // along u and v: 0 repeats, 1 clamps and 2 mirrors; then 1 if it is opaque, and no layer
  kMaterialRecords
};

template <class F>
struct TexturePoint {
  Vec2<F> uv;  // within the texture, from the centre of its first texel
  F lod;
};

struct MeshMaterials {
  const Quad<float>* records;
  MapArray textures;
  // What any material has. The rest cost nothing.
  bool has_emission, has_normal_maps, has_clear_parts, has_texture_edges;
  float emission_scale;  // the radiance of an emission of 1

  template <class I>
  [[nodiscard]] KERNEL_FN auto record(I material, MaterialRecord which) const {
    return gather(records + which, material * static_cast<int>(kMaterialRecords));
  }

  [[nodiscard]] KERNEL_FN bool is_opaque(int material) const {
    return !has_clear_parts || record(material, kSamplerRecord).z > 0;
  }

  template <class I, class F>
  [[nodiscard]] KERNEL_FN TexturePoint<F> locate(I material, Vec2<F> uv, F footprint_log2) const {
    const F lod = min(footprint_log2 + log2(to_float(textures.size)), to_float(textures.level_count - 1));
    const float half_texel = 0.5f / to_float(textures.size);
    if (has_texture_edges) {
      const auto sampler = record(material, kSamplerRecord);
      const F margin = half_texel * exp2(max(lod + 1.0f, 0.0f));  // so that no tap reaches the other side
      const auto address = [&](F place, F mode) {
        const F folded = select(mode > 1.5f, 1.0f - abs(2.0f * fraction(0.5f * place) - 1.0f), place);
        return select(mode > 0.5f, clamp(folded, margin, 1.0f - margin), place);
      };
      uv = {address(uv.x, sampler.x), address(uv.y, sampler.y)};
    }
    return {wrapped(uv - Vec2f{half_texel, half_texel}), lod};
  }

  // Every channel is 1 where there is no layer.
  template <class F>
  [[nodiscard]] KERNEL_FN Channels<F> sample(F layer, const TexturePoint<F>& at) const {
    const Channels<F> white{1.0f, 1.0f, 1.0f, 1.0f, 1.0f};
    if (!any(layer > -0.5f)) return white;
    MipBlend<F> blend = mip_blend(textures.size, textures.level_count, at.lod);
    const IntOf<F> first = to_int(max(layer, 0.0f)) * level_offset(textures.size, textures.level_count);
    blend.fine.offset = blend.fine.offset + first;
    blend.coarse.offset = blend.coarse.offset + first;
    const F has_texture = min(layer + 1.0f, 1.0f);
    return sample_trilinear<MapFormat>(textures.texels, blend, at.uv) * (has_texture * (1 / kChannelRange)) +
           white * (1.0f - has_texture);
  }

  // From the nearest texel, for rays that are not the camera's.
  template <class F>
  [[nodiscard]] KERNEL_FN F rough_opacity(int material, const Vec2<F>& uv) const {
    const Quad<float> relief = record(material, kReliefRecord);
    if (relief.w < 0) return relief.x;
    const Vec2<F> place = locate(material, uv, F(-64.0f)).uv * to_float(textures.size);
    const auto nearest = [&](F coordinate) { return round_to_int(coordinate) & (textures.size - 1); };
    const Quad<IntOf<F>> texels =
        gather_with_next(textures.layer(to_int(relief.w)),
                         texel_index<IntOf<F>>(nearest(place.x), nearest(place.y), log2_of(textures.size)));
    return relief.x * coverage_of(MapFormat::unpack(texels.x, texels.y).c * (1 / kChannelRange));
  }

  // Exactly 0 and 1 at its ends, in spite of a texel's rounding.
  template <class F>
  static KERNEL_FN F coverage_of(F channel) {
    return saturate(1.02f * channel - 0.01f);
  }
};

}  // namespace spindrift
