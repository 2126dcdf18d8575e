// The froth at a pixel, gathered in any order: hybrid transparency (Maule and others 2013). The nearest opaque fragment
// and the two nearest translucent ones are kept, and the rest are averaged in fixed point.
#pragma once

#include "kernels/math/functions.h"
#include "kernels/math/lanes.h"

namespace spindrift {

inline constexpr float kBeyondAll = 1e9f;  // m

// Shares of the light of the sun and of the sky, each times the opacity.
template <class F>
struct LitLayer {
  F opacity, sun, sky;

  [[nodiscard]] KERNEL_FN LitLayer over(const LitLayer& behind) const {
    const F through = 1.0f - opacity;
    return {opacity + behind.opacity * through, sun + behind.sun * through, sky + behind.sky * through};
  }
};

// Ten bits each, opacity highest. All are from 0 to 1.
inline constexpr int kLayerBits = 10;
inline constexpr int kLayerFull = (1 << kLayerBits) - 1;

template <class F>
KERNEL_FN IntOf<F> pack_layer(const LitLayer<F>& layer) {
  const auto steps = [](F share) { return nearest_int(share * to_float(kLayerFull)); };
  return steps(layer.opacity) << (2 * kLayerBits) | steps(layer.sun) << kLayerBits | steps(layer.sky);
}
template <class I>
KERNEL_FN LitLayer<I> layer_steps(I bits) {
  return {bits >> (2 * kLayerBits), bits >> kLayerBits & kLayerFull, bits & kLayerFull};
}
template <class I>
KERNEL_FN auto unpack_layer(I bits) {
  const LitLayer<I> steps = layer_steps(bits);
  const auto share = [](I count) { return to_float(count) * (1.0f / kLayerFull); };
  return LitLayer<decltype(to_float(bits))>{share(steps.opacity), share(steps.sun), share(steps.sky)};
}

template <class F>
class FrothFragments {
 public:
  // All three shares are from 0 to 1.
  KERNEL_FN void add(F depth, F opacity, F sun, F sky) {
    const I bits = pack_layer(LitLayer<F>{opacity, sun * opacity, sky * opacity});
    const MaskOf<F> is_opaque = bits >= kLayerFull << (2 * kLayerBits);
    Fragment solid{select(is_opaque, depth, F(kBeyondAll)), select(is_opaque, bits, I(0))};
    keep_nearer(opaque_, solid);
    const MaskOf<F> is_translucent = !is_opaque && bits >= 1 << (2 * kLayerBits);
    Fragment faint{select(is_translucent, depth, F(kBeyondAll)), select(is_translucent, bits, I(0))};
    keep_nearer(first_, faint);
    keep_nearer(second_, faint);
    const LitLayer<I> steps = layer_steps(faint.bits);
    rest_ = {rest_.opacity + steps.opacity, rest_.sun + steps.sun, rest_.sky + steps.sky};
  }

  // What lies behind this makes no difference.
  [[nodiscard]] KERNEL_FN F opaque_depth() const { return opaque_.depth; }
  // Thin froth is lit as what lies just behind it, or each strand would shade the next.
  [[nodiscard]] KERNEL_FN F typical_depth() const {
    return select(opaque_.depth < kBeyondAll, opaque_.depth, first_.depth);
  }

  [[nodiscard]] KERNEL_FN LitLayer<F> resolve() const {
    const auto unpacked = [&](const Fragment& fragment) {
      return unpack_layer(select(fragment.depth > opaque_.depth, I(0), fragment.bits));
    };
    const F sum = to_float(rest_.opacity);
    const F opacity =
        select(opaque_.depth < kBeyondAll, F(0.0f), 1.0f - square(square(saturate(1.0f - sum * (0.25f / kLayerFull)))));
    const F per_step = opacity * reciprocal(max(sum, 1.0f));
    const LitLayer<F> rest{opacity, to_float(rest_.sun) * per_step, to_float(rest_.sky) * per_step};
    return unpacked(first_).over(unpacked(second_)).over(unpacked(opaque_)).over(rest);
  }

 private:
  using I = IntOf<F>;

  struct Fragment {
    F depth = kBeyondAll;
    I bits = 0;
  };

  // Leaves the further one in `other`.
  static KERNEL_FN void keep_nearer(Fragment& kept, Fragment& other) {
    const MaskOf<F> swaps = other.depth < kept.depth || (other.depth == kept.depth && other.bits > kept.bits);
    const Fragment further{select(swaps, kept.depth, other.depth), select(swaps, kept.bits, other.bits)};
    kept = {select(swaps, other.depth, kept.depth), select(swaps, other.bits, kept.bits)};
    other = further;
  }

  Fragment opaque_, first_, second_;
  LitLayer<I> rest_{0, 0, 0};
};

}  // namespace spindrift
