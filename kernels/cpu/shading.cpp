#include "kernels/cpu/shading.h"

#include <algorithm>
#include <cstring>

#include "kernels/shared/shade/style.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/shading.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/simd/fragment_columns.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

// The shared maths has no branches, so over arrays of a fixed length the compiler vectorises it.
constexpr int span_pixels = 64;

struct SpanColours {
  float red[span_pixels]{}, green[span_pixels]{}, blue[span_pixels]{}, alpha[span_pixels]{};

  HWY_INLINE Float3 colour(int i) const { return {red[i], green[i], blue[i]}; }
  HWY_INLINE void set(int i, const Float3& colour, float new_alpha) {
    red[i] = colour.x;
    green[i] = colour.y;
    blue[i] = colour.z;
    alpha[i] = new_alpha;
  }
};

/// One layer of a span, in which every hit has one surface and one alpha. Such a span needs no branch.
class PlainSpan {
 public:
  /// Returns false when the span is not like that, or has no hit.
  HWY_INLINE bool read(const Shading& shading, const Fragment* fragments) {
    constexpr uint32_t back_face = 1;
    uint32_t in_any = 0;
    uint32_t in_all = ~0U;
    fragments_.load(fragments);
    for (int i = 0; i < span_pixels; ++i) {
      const uint32_t miss = fragments_.is_hit(i) ? 0 : ~0U;
      in_any |= (fragments_.sides_and_alphas[i] | back_face) & ~miss;
      in_all &= fragments_.sides_and_alphas[i] | back_face | miss;
    }
    if (in_any != in_all) return false;
    const Material& material = shading.materials[(in_all & 0xffffU) / 2];
    colour_ = material.colour;
    alpha_ = fragment_alpha({.alpha = static_cast<uint16_t>(in_all >> 16)}, material);
    return true;
  }

  /// Calls `visit(i, is_hit, colour, coverage)`; the last two are of use at hits alone.
  template <class Visit>
  HWY_INLINE void for_each_lit(Visit visit) const {
    const Float3 colour = colour_;
    const float alpha = alpha_;
    // GCC does not vectorise a loop that takes a bool from a lowest bit.
    uint32_t is_back[span_pixels];
    for (int i = 0; i < span_pixels; ++i) is_back[i] = fragments_.sides_and_alphas[i] & 1;
    for (int i = 0; i < span_pixels; ++i) {
      LayerStack stack;
      stack.add(Compositor::alpha, light(unpack_normal(fragments_.normals[i]), is_back[i] != 0, colour),
                alpha);
      visit(i, fragments_.is_hit(i), stack.colour(Compositor::alpha), stack.coverage());
    }
  }

 private:
  FragmentColumns<span_pixels> fragments_;
  Float3 colour_;
  float alpha_;
};

HWY_INLINE bool may_be_plain(const Shading& shading, int count) {
  return shading.style == nullptr && smaller(shading.shown_layers, shading.viewport.layers) == 1 &&
         count == span_pixels && shading.compositor == Compositor::alpha && shading.starved_pixels == nullptr;
}

HWY_INLINE uint32_t to_word(const Rgba8& pixel) {
  return pixel.red | uint32_t{pixel.green} << 8 | uint32_t{pixel.blue} << 16 | uint32_t{pixel.alpha} << 24;
}

/// With one sample, lighting and encoding share a loop, so that the one's products hide the other's roots.
HWY_NOINLINE HWY_FLATTEN bool shade_plainly(const Shading& HWY_RESTRICT shading, size_t first,
                                            Rgba8 background) {
  PlainSpan span;
  if (!span.read(shading, shading.front(first, 0))) return false;
  const uint32_t background_word = to_word(background);
  uint32_t pixels[span_pixels];
  span.for_each_lit([&](int i, bool is_hit, const Float3& colour, float coverage) HWY_ATTR {
    const uint32_t lit = to_word(blend_pixel(colour, coverage, 1, shading.backdrop));
    const uint32_t miss = is_hit ? 0 : ~0U;
    pixels[i] = (lit & ~miss) | (background_word & miss);
  });
  std::memcpy(static_cast<void*>(shading.pixels + first), pixels, sizeof pixels);
  return true;
}

/// Holds the Surroundings of each pixel of a span, and its Appearance except for the colour and the alpha.
struct SpanAppearances {
  float lit[span_pixels]{}, brightness[span_pixels]{}, haze[span_pixels]{};
  float depths[span_pixels]{}, occlusions[span_pixels]{}, edge_gaps[span_pixels]{};
  float cell_depths[4][span_pixels]{}, cell_shadows[4][span_pixels]{}, across[span_pixels]{},
      down[span_pixels]{};

  HWY_INLINE void set(int i, const Surroundings& around) {
    depths[i] = around.depth;
    occlusions[i] = around.occlusion;
    edge_gaps[i] = around.edge_gap;
    const auto set_cell = [&](int corner, const OcclusionCell& cell) {
      cell_depths[corner][i] = cell.depth;
      cell_shadows[corner][i] = cell.shadow;
    };
    set_cell(0, around.cells.upper_left);
    set_cell(1, around.cells.upper_right);
    set_cell(2, around.cells.lower_left);
    set_cell(3, around.cells.lower_right);
    across[i] = around.cells.across;
    down[i] = around.cells.down;
  }

  HWY_INLINE Surroundings surroundings(int i) const {
    const auto cell = [&](int corner) {
      return OcclusionCell{cell_depths[corner][i], cell_shadows[corner][i]};
    };
    return {depths[i], occlusions[i], {cell(0), cell(1), cell(2), cell(3), across[i], down[i]}, edge_gaps[i]};
  }
};

/// Does the rest of `apply_style`, once `read_style` has filled the span.
HWY_NOINLINE HWY_FLATTEN void apply_effects(const Style& style, SpanAppearances& HWY_RESTRICT span,
                                            float* HWY_RESTRICT alphas) {
  const OcclusionGrid grid = style.grid;
  const Effects effects = style.effects;
  for (int i = 0; i < span_pixels; ++i) span.brightness[i] = brightness_in_shadow(grid, span.surroundings(i));
  for (int i = 0; i < span_pixels; ++i) {
    const Surroundings around = span.surroundings(i);
    const float in_shadow = span.brightness[i];
    Appearance appearance{
        .alpha = alphas[i], .lit = span.lit[i], .brightness = around.occlusion > 0 ? in_shadow : 1};
    add_silhouette(effects, around, appearance);
    add_haze(effects, around.depth, appearance);
    add_ambient_light(effects, appearance);
    span.lit[i] = appearance.lit;
    alphas[i] = appearance.alpha;
    span.brightness[i] = appearance.brightness;
    span.haze[i] = appearance.haze;
  }
}

/// Where each pixel of a span is in the image.
struct SpanPlaces {
  int columns[span_pixels]{}, rows[span_pixels]{};

  HWY_INLINE void find(const Shading& shading, size_t first) {
    const PixelRect& rect = shading.viewport.rect;
    int column = rect.left + static_cast<int>(first % rect.width());
    int row = rect.top + shading.margin_above + static_cast<int>(first / rect.width());
    for (int i = 0; i < span_pixels; ++i) {
      columns[i] = column;
      rows[i] = row;
      if (++column < rect.right) continue;
      column = rect.left;
      ++row;
    }
  }
};

/// Unpacks a span's normals as the lights see them.
template <bool IsStyled>
HWY_INLINE void unpack_normals(const Shading& shading, const uint32_t* normals, SpanColours& directions) {
  for (int i = 0; i < span_pixels; ++i) directions.set(i, unpack_normal(normals[i]), 0);
  if (!IsStyled || !shading.style->effects.are_lights_turned) return;
  for (int i = 0; i < span_pixels; ++i)
    directions.set(i, toward_lights(shading.style->effects, directions.colour(i)), 0);
}

/// Adds one sample of each pixel of a span to `sums`, and returns false when none shows a surface.
template <bool IsStyled>
HWY_INLINE bool add_sample(const Shading& shading, const Fragment* fragments, int count,
                           const SpanPlaces& places, SpanColours& sums, bool* needs_layers) {
  const size_t layer_size = shading.viewport.sample_count();
  const int shown = smaller(shading.shown_layers, shading.viewport.layers);
  if (std::none_of(fragments, fragments + count,
                   [](const Fragment& front) { return is_finite(front.depth); }))
    return false;

  if (PlainSpan span; !IsStyled && may_be_plain(shading, count) && span.read(shading, fragments)) {
    span.for_each_lit([&](int i, bool is_hit, const Float3& colour, float coverage) HWY_ATTR {
      const float share = is_hit ? 1 : 0;
      sums.set(i, sums.colour(i) + colour * share, sums.alpha[i] + coverage * share);
    });
    return true;
  }

  // These hold the colours so far, with the sum of the alphas.
  SpanColours stacks;
  float clear[span_pixels];
  bool goes_on[span_pixels];
  std::ranges::fill(clear, 1.0F);
  std::ranges::fill(goes_on, true);
  for (int layer = 0; layer < shown; ++layer) {
    SpanColours surfaces;
    SpanAppearances appearances;
    uint32_t normals[span_pixels]{};
    int is_back[span_pixels]{};
    bool has_any = false;
    for (int i = 0; i < count; ++i) {
      const Fragment& fragment = fragments[layer * layer_size + i];
      goes_on[i] = goes_on[i] && is_finite(fragment.depth);
      if (!goes_on[i]) continue;
      has_any = true;
      const Material& material = shading.materials[fragment.side / 2];
      Appearance appearance{material.colour, fragment_alpha(fragment, material)};
      if constexpr (IsStyled) {
        appearances.set(
            i, read_style(shading, &fragment, places.columns[i], places.rows[i], layer == 0, appearance));
        appearances.lit[i] = appearance.lit;
      }
      surfaces.set(i, appearance.colour, appearance.alpha);
      normals[i] = fragment.normal;
      is_back[i] = fragment.side & 1;
    }
    if (!has_any) break;
    if constexpr (IsStyled) apply_effects(*shading.style, appearances, surfaces.alpha);
    SpanColours directions;
    unpack_normals<IsStyled>(shading, normals, directions);
    for (int i = 0; i < span_pixels; ++i) {
      LayerStack stack{stacks.colour(i), stacks.alpha[i], clear[i]};
      Float3 colour = light(directions.colour(i), is_back[i] != 0, surfaces.colour(i));
      if constexpr (IsStyled) {
        colour = styled_colour({surfaces.colour(i), surfaces.alpha[i], appearances.lit[i],
                                appearances.brightness[i], appearances.haze[i]},
                               colour, shading.backdrop);
      }
      stack.add(shading.compositor, colour, surfaces.alpha[i]);
      stacks.set(i, stack.sum, stack.alpha_sum);
      clear[i] = stack.clear;
    }
  }
  for (int i = 0; i < span_pixels; ++i) {
    const LayerStack stack{stacks.colour(i), stacks.alpha[i], clear[i]};
    sums.set(i, sums.colour(i) + stack.colour(shading.compositor), sums.alpha[i] + stack.coverage());
  }
  if (shading.starved_pixels != nullptr) {
    for (int i = 0; i < count; ++i)
      needs_layers[i] |= goes_on[i] && lacks_layers(shading, fragments + i, clear[i]);
  }
  return true;
}

}  // namespace

HWY_FLATTEN void shade_pixels(const Shading shading, size_t first, size_t end) {
  const int samples = shading.viewport.samples;
  const Rgba8 background = blend_pixel({}, 0, samples, shading.backdrop);
  SpanPlaces places;
  for (; first < end; first += span_pixels) {
    if (shading.style != nullptr) places.find(shading, first);
    const auto count = static_cast<int>(smaller<size_t>(end - first, span_pixels));
    if (samples == 1 && may_be_plain(shading, count) && shade_plainly(shading, first, background)) continue;
    SpanColours sums;
    bool needs_layers[span_pixels]{};
    bool shows_surface = false;
    for (int sample = 0; sample < samples; ++sample) {
      const Fragment* front = shading.front(first, sample);
      shows_surface |= shading.style != nullptr
                           ? add_sample<true>(shading, front, count, places, sums, needs_layers)
                           : add_sample<false>(shading, front, count, places, sums, needs_layers);
    }
    if (!shows_surface) {
      std::fill_n(shading.pixels + first, count, background);
      continue;
    }
    Rgba8 pixels[span_pixels];
    for (int i = 0; i < span_pixels; ++i)
      pixels[i] = blend_pixel(sums.colour(i), sums.alpha[i], samples, shading.backdrop);
    std::copy_n(pixels, count, shading.pixels + first);
    if (shading.starved_pixels != nullptr)
      accumulate(*shading.starved_pixels, static_cast<uint32_t>(std::ranges::count(needs_layers, true)));
  }
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(shade_pixels);

void shade_pixels(const Shading& shading, size_t first, size_t end) {
  HWY_DYNAMIC_DISPATCH(shade_pixels)(shading, first, end);
}

}  // namespace isolens::kernels::cpu
#endif
