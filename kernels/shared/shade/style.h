// What is done to a fragment beside lighting it. Its place comes back from its depth, so none of this needs a
// mesh or reruns the rasterizer.
#pragma once

#include "kernels/shared/filters/sample_voxels.h"
#include "kernels/shared/maths/elementary.h"
#include "kernels/shared/shade/occlusion.h"
#include "kernels/shared/shade/slice_overlay.h"

namespace isolens::kernels {

/// Where a batch's colour comes from.
struct ColourSource {
  enum class Kind : uint8_t { material, along_x, distance, volume, slice };

  Kind kind = Kind::material;
  /// These take a point in view space to the value, to a vector whose length is the value, or to a texture's
  /// voxel coordinates.
  LinearForm x, y, z;
  int texture = 0;
  bool is_periodic = false;
  /// The ramp starts at the value `low`, and `scale` is one over its length.
  float low = 0, scale = 1;
  /// Which of the style's maps it takes.
  int map = 0;
  /// The ramp then runs over the natural logarithm of the value.
  bool is_logarithmic = false;
  /// Strictly between these two values, the material's own colour stays.
  float unmapped_from = 0, unmapped_to = 0;
  /// This share of its colour comes through the lighting. A line is clearer with less.
  float lit = 1;
  /// How much occlusion darkens it.
  float occlusion = 0;

  bool operator==(const ColourSource&) const = default;
};

struct Effects {
  /// These are the rays through the pixels.
  ViewRays rays;
  float silhouettes = 0;
  /// The width is in pixels. A band of an image needs as many more rows on either side.
  int line_width = 0;
  float depth_cue = 0;
  /// The haze begins at this depth, and the rate is one over the distance in which it thickens.
  float haze_start = 0, haze_rate = 0;
  /// This takes a normal in view space to the space in which the lights are fixed.
  Matrix3<float> to_lights;
  bool are_lights_turned = false;
  /// `ambient` is the share of each colour that stays as it is, and `brightness` multiplies all that is lit.
  float ambient = 0, brightness = 1;

  bool operator==(const Effects&) const = default;
};

inline constexpr int ramp_steps = 64;
inline constexpr int max_colourings = 4;
/// Each colouring, three planes and the caps have one.
inline constexpr int max_textures = max_colourings + 4;

/// A colour map, sampled at even steps, in linear light.
struct Ramp {
  Float3 colours[ramp_steps + 1];

  ISOLENS_SHARED Float3 at(float share) const {
    const float place = clamped(share, 0.0F, 1.0F) * ramp_steps;
    const int step = smaller(static_cast<int>(place), ramp_steps - 1);
    return colours[step] + (colours[step + 1] - colours[step]) * (place - static_cast<float>(step));
  }
};

struct Texture {
  Voxels voxels;
  Stretch stretch;
  /// Its values need `precisely_interpolated_value`.
  bool is_precise = false;
};

/// `place` is in even coordinates.
ISOLENS_RARE float unusual_texture_value(const Texture& texture, const Float3 place, bool is_periodic) {
  const Float3 voxel = texture.stretch.voxel_at(place);
  return texture.is_precise ? precisely_interpolated_value(texture.voxels, voxel, is_periodic)
                            : interpolated_value(texture.voxels, voxel, is_periodic);
}

struct Style {
  Effects effects;
  /// There is one for each batch.
  const ColourSource* colour_sources = nullptr;
  /// Whether each is of the kind `material`.
  bool has_only_materials = false;
  Texture textures[max_textures];
  Ramp maps[max_colourings], greys;
  OcclusionGrid grid;
  const OcclusionCell* cells = nullptr;
  /// They lie over every slice, and take a point in view space.
  SliceOverlays overlays;
};

/// A fragment's colour before it is lit, and what becomes of it afterwards.
struct Appearance {
  Float3 colour{};
  float alpha = 0;
  /// It is 1 for a fragment that is lit, and 0 for one that keeps its colour.
  float lit = 1;
  float brightness = 1;
  float haze = 0;
};

ISOLENS_RARE Float3 overlaid_grey(const Style& style, const Float3 in_view, float share) {
  const auto grey = static_cast<uint8_t>(round_to_int(clamped(share, 0.0F, 1.0F) * 255));
  const Rgba8 colour = overlaid(style.overlays, in_view, {grey, grey, grey, 255});
  const auto linear = [&](uint8_t code) { return style.greys.at(static_cast<float>(code) / 255).x; };
  return {linear(colour.red), linear(colour.green), linear(colour.blue)};
}

ISOLENS_RARE float logarithmic_share(const ColourSource& source, float value) {
  if (value <= 0 || !is_finite(value)) return (value > 0) == (source.scale > 0) ? 1 : 0;
  return (static_cast<float>(logarithm(value)) - source.low) * source.scale;
}

/// Where a texture has no value, the colour is a neutral grey.
ISOLENS_SHARED Float3 source_colour(const Style& style, const ColourSource& source, const Float3& in_view,
                                    const Float3& own) {
  const Float3 place{source.x(in_view), source.y(in_view), source.z(in_view)};
  float value = place.x;
  if (source.kind == ColourSource::Kind::distance) value = sqrtf(dot(place, place));
  if (source.kind >= ColourSource::Kind::volume) {
    const Texture& texture = style.textures[source.texture];
    value = texture.is_precise || !texture.stretch.is_even()
                ? unusual_texture_value(texture, place, source.is_periodic)
                : interpolated_value(texture.voxels, place, source.is_periodic);
  }
  const float share = (value - source.low) * source.scale;
  if (source.kind == ColourSource::Kind::slice)
    return style.overlays.count > 0 ? overlaid_grey(style, in_view, share) : style.greys.at(share);
  if (is_nan(value)) return {0.3F, 0.3F, 0.3F};
  if (value > source.unmapped_from && value < source.unmapped_to) return own;
  return style.maps[source.map].at(source.is_logarithmic ? logarithmic_share(source, value) : share);
}

/// Tells how far the depths on two opposite sides fall behind a plane through the front fragment. A slope
/// alone, however steep, gives 0.
ISOLENS_SHARED float edge_gap(const Effects& effects, const Viewport& viewport, const Fragment* front,
                              int column, int row) {
  const int width = effects.line_width;
  const int row_step = width * viewport.rect.width();
  float gap = 0;
  if (column - width >= viewport.rect.left && column + width < viewport.rect.right)
    gap = front[-width].depth + front[width].depth - 2 * front->depth;
  if (row - width >= viewport.rect.top && row + width < viewport.rect.bottom)
    gap = larger(front[-row_step].depth + front[row_step].depth - 2 * front->depth, gap);
  return gap;
}

/// All that the effects need to know of a fragment and its surroundings. Zeros stand for an effect that does
/// not apply.
struct Surroundings {
  float depth = 0;
  float occlusion = 0;
  CellsAround cells{};
  float edge_gap = 0;
};

/// Gives `appearance` its colour, and reads what its effects depend on.
template <bool HasOnlyMaterials = false>
ISOLENS_SHARED Surroundings read_style(const Shading& shading, const Fragment* fragment, int column, int row,
                                       bool is_front, Appearance& appearance) {
  const Style& style = *shading.style;
  const ColourSource& source = style.colour_sources[fragment->side / 2];
  Surroundings around{fragment->depth};
  if (!HasOnlyMaterials && source.kind != ColourSource::Kind::material)
    appearance.colour = source_colour(style, source, style.effects.rays.position(column, row, around.depth),
                                      appearance.colour);
  if (source.kind == ColourSource::Kind::slice) {
    appearance.lit = 0;
    return around;
  }
  appearance.lit = source.lit;
  around.occlusion = source.occlusion;
  if (source.occlusion > 0) around.cells = cells_around(style.grid, style.cells, column, row);
  if (is_front && style.effects.silhouettes > 0 && fragment->alpha == opaque_alpha)
    around.edge_gap = edge_gap(style.effects, shading.viewport, fragment, column, row);
  return around;
}

// The four effects have no branch, so that they vectorise.

ISOLENS_SHARED float brightness_in_shadow(const OcclusionGrid& grid, const Surroundings& around) {
  // Shadows are strengthened, but some light reaches even the deepest pit.
  constexpr float shadow_gain = 1.5F;
  constexpr float least_open = 0.15F;
  const float open =
      larger(1 - shadow_gain * around.occlusion * shadow_among(grid, around.cells, around.depth), least_open);
  // Open places gain a little, so that the picture as a whole stays about as bright.
  constexpr float open_gain = 0.2F;
  return open * open * open * (1 + open_gain * around.occlusion);
}

ISOLENS_SHARED void add_silhouette(const Effects& effects, const Surroundings& around,
                                   Appearance& appearance) {
  // A step in depth begins to count as an edge at this size, in NDC units.
  constexpr float least_gap = 0.025F;
  const float edge =
      effects.silhouettes *
      clamped(around.edge_gap / (least_gap * effects.rays.unit_at(around.depth)) - 1, 0.0F, 1.0F);
  appearance.brightness *= (1 - edge) * (1 - edge);
  appearance.alpha += (1 - appearance.alpha) * smaller(2 * appearance.alpha, 1.0F) * edge;
}

/// What is not lit gets no haze either.
ISOLENS_SHARED void add_haze(const Effects& effects, float depth, Appearance& appearance) {
  const float far = clamped((depth - effects.haze_start) * effects.haze_rate, 0.0F, 1.0F);
  appearance.haze = effects.depth_cue * far * far * (3 - 2 * far) * appearance.lit;
}

ISOLENS_SHARED void add_ambient_light(const Effects& effects, Appearance& appearance) {
  appearance.brightness *= 1 + (effects.brightness - 1) * appearance.lit;
  appearance.lit *= 1 - effects.ambient;
}

ISOLENS_SHARED Float3 toward_lights(const Effects& effects, const Float3& normal) {
  return effects.are_lights_turned ? effects.to_lights * normal : normal;
}

/// `appearance` holds the material's colour and the fragment's alpha. cpu/shading.cpp takes the same steps on
/// vectors.
template <bool HasOnlyMaterials = false>
ISOLENS_SHARED void apply_style(const Shading& shading, const Fragment* fragment, int column, int row,
                                bool is_front, Appearance& appearance) {
  const Style& style = *shading.style;
  const Surroundings around =
      read_style<HasOnlyMaterials>(shading, fragment, column, row, is_front, appearance);
  if (around.occlusion > 0) appearance.brightness = brightness_in_shadow(style.grid, around);
  if (around.edge_gap > 0) add_silhouette(style.effects, around, appearance);
  add_haze(style.effects, around.depth, appearance);
  add_ambient_light(style.effects, appearance);
}

/// It has no branch, so that it vectorises.
ISOLENS_SHARED Float3 styled_colour(const Appearance& appearance, const Float3& lit,
                                    const Backdrop& backdrop) {
  const Float3 own =
      (lit * appearance.lit + appearance.colour * (1 - appearance.lit)) * appearance.brightness;
  // They are mixed as the eye sees them, since in linear light a thin white haze would wash everything out.
  const auto hazed = [&](float near, float far) {
    const float root = sqrtf(near) + (sqrtf(far) - sqrtf(near)) * appearance.haze;
    return root * root;
  };
  return {hazed(own.x, backdrop.colour.x), hazed(own.y, backdrop.colour.y), hazed(own.z, backdrop.colour.z)};
}

}  // namespace isolens::kernels
