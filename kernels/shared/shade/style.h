// What is done to a fragment beside lighting it. Its place comes back from its depth, so none of this needs a
// mesh or reruns the rasterizer.
#pragma once

#include "kernels/shared/filters/sample_voxels.h"
#include "kernels/shared/shade/occlusion.h"

namespace isolens::kernels {

/// Where a batch's colour comes from.
struct Paint {
  enum class Kind : uint8_t { material, along_x, distance, volume, slice };

  Kind kind = Kind::material;
  /// From view space: to the value, to a vector whose length is the value, or to a texture's voxels.
  LinearForm x, y, z;
  int texture = 0;
  bool is_periodic = false;
  /// The value at the start of the ramp, and one over its length.
  float low = 0, scale = 1;
  /// How much occlusion darkens it.
  float occlusion = 0;

  bool operator==(const Paint&) const = default;
};

struct Effects {
  /// Of pixels.
  ViewRays rays;
  float silhouettes = 0;
  /// In pixels. A band of an image needs as many more rows on either side.
  int line_width = 0;
  float depth_cue = 0;
  /// Where the haze begins, and one over the distance in which it thickens.
  float haze_start = 0, haze_rate = 0;

  bool operator==(const Effects&) const = default;
};

inline constexpr int ramp_steps = 64;
inline constexpr int max_textures = 4;

/// In linear light.
struct Ramp {
  Float3 colours[ramp_steps + 1];

  ISOLENS_SHARED Float3 at(float share) const {
    const float place = clamped(share, 0.0F, 1.0F) * ramp_steps;
    const int step = smaller(static_cast<int>(place), ramp_steps - 1);
    return colours[step] + (colours[step + 1] - colours[step]) * (place - static_cast<float>(step));
  }
};

struct Style {
  Effects effects;
  /// One for each batch.
  const Paint* paints = nullptr;
  Voxels textures[max_textures];
  Ramp map, greys;
  OcclusionGrid grid;
  const OcclusionCell* cells = nullptr;
};

/// A fragment's colour before it is lit, and what becomes of it afterwards.
struct Finish {
  Float3 colour{};
  float alpha = 0;
  /// 1 or 0.
  float lit = 1;
  float brightness = 1;
  float haze = 0;
};

/// Where a texture has no value, the colour is a neutral grey.
ISOLENS_SHARED Float3 painted_colour(const Style& style, const Paint& paint, const Float3& in_view) {
  const Float3 place{paint.x(in_view), paint.y(in_view), paint.z(in_view)};
  float value = place.x;
  if (paint.kind == Paint::Kind::distance) value = sqrtf(dot(place, place));
  if (paint.kind >= Paint::Kind::volume)
    value = interpolated_value(style.textures[paint.texture], place, paint.is_periodic);
  const float share = (value - paint.low) * paint.scale;
  if (paint.kind == Paint::Kind::slice) return style.greys.at(share);
  return is_nan(value) ? Float3{0.3F, 0.3F, 0.3F} : style.map.at(share);
}

/// From 0 to 1: how far the depths on two opposite sides fall behind a plane through the front fragment. A
/// slope alone, however steep, gives 0.
ISOLENS_SHARED float edge_strength(const Effects& effects, const Viewport& viewport, const Fragment* front,
                                   int column, int row) {
  constexpr float least_gap = 0.025F;
  const int width = effects.line_width;
  const int row_step = width * viewport.rect.width();
  float gap = 0;
  if (column - width >= viewport.rect.left && column + width < viewport.rect.right)
    gap = front[-width].depth + front[width].depth - 2 * front->depth;
  if (row - width >= viewport.rect.top && row + width < viewport.rect.bottom)
    gap = larger(front[-row_step].depth + front[row_step].depth - 2 * front->depth, gap);
  return clamped(gap / (least_gap * effects.rays.unit_at(front->depth)) - 1, 0.0F, 1.0F);
}

/// `finish` holds the material's colour and the fragment's alpha.
ISOLENS_SHARED void apply_style(const Shading& shading, const Fragment* fragment, int column, int row,
                                bool is_front, Finish& finish) {
  const Style& style = *shading.style;
  const Effects& effects = style.effects;
  const Paint& paint = style.paints[fragment->side / 2];
  const float depth = fragment->depth;
  if (paint.kind != Paint::Kind::material)
    finish.colour = painted_colour(style, paint, effects.rays.position(column, row, depth));
  if (paint.kind == Paint::Kind::slice) {
    finish.lit = 0;
    return;
  }
  if (paint.occlusion > 0) {
    const float shadow = shadow_at(style.grid, style.cells, column, row, depth);
    const float open = larger(1 - 1.5F * paint.occlusion * shadow, 0.15F);
    // Open places gain a little, so that the picture as a whole stays about as bright.
    finish.brightness = open * open * open * (1 + 0.2F * paint.occlusion);
  }
  if (is_front && effects.silhouettes > 0 && fragment->alpha == 65535) {
    const float edge = effects.silhouettes * edge_strength(effects, shading.viewport, fragment, column, row);
    finish.brightness *= (1 - edge) * (1 - edge);
    finish.alpha += (1 - finish.alpha) * smaller(2 * finish.alpha, 1.0F) * edge;
  }
  const float far = clamped((depth - effects.haze_start) * effects.haze_rate, 0.0F, 1.0F);
  finish.haze = effects.depth_cue * far * far * (3 - 2 * far);
}

/// With no branch, so that it vectorises.
ISOLENS_SHARED Float3 finished_colour(const Finish& finish, const Float3& lit, const Backdrop& backdrop) {
  const Float3 own = (lit * finish.lit + finish.colour * (1 - finish.lit)) * finish.brightness;
  // Mixed as the eye sees it: in linear light a thin white haze would wash everything out.
  const auto hazed = [&](float near, float far) {
    const float root = sqrtf(near) + (sqrtf(far) - sqrtf(near)) * finish.haze;
    return root * root;
  };
  return {hazed(own.x, backdrop.colour.x), hazed(own.y, backdrop.colour.y), hazed(own.z, backdrop.colour.z)};
}

}  // namespace isolens::kernels
