// False-colour pictures of the fragments themselves.
#pragma once

#include "kernels/shared/shade/pixel.h"

namespace isolens::kernels {

/// These need the mesh, so `Backend::draw` leaves their colour where a fragment's normal would be.
ISOLENS_SHARED bool is_coloured_when_drawn(Inspection inspection) {
  return inspection == Inspection::id || inspection == Inspection::bary ||
         inspection == Inspection::edge_distance;
}

/// Each channel from 0 to 1 becomes a byte, with no curve.
ISOLENS_SHARED Rgba8 plain_colour(const Float3& colour) {
  const auto byte = [](float value) { return to_byte(clamped(value, 0.0F, 1.0F)); };
  return {byte(colour.x), byte(colour.y), byte(colour.z)};
}

/// These store a colour in the place of a fragment's normal, and read it back.
ISOLENS_SHARED uint32_t pack_colour(Rgba8 colour) {
  return colour.red | colour.green << 8 | colour.blue << 16;
}
ISOLENS_SHARED Rgba8 unpack_colour(uint32_t packed) {
  return {static_cast<uint8_t>(packed), static_cast<uint8_t>(packed >> 8),
          static_cast<uint8_t>(packed >> 16)};
}

/// The ramp runs from deep blue through teal to yellow, growing lighter all the way.
ISOLENS_SHARED Rgba8 ramp_colour(float share) {
  share = clamped(share, 0.0F, 1.0F);
  return plain_colour(
      {0.16F + 0.84F * share * share * share, 0.12F + 0.82F * share, 0.45F + share * (0.7F - 0.85F * share)});
}

/// `edge_distance` is in square pixels; the ramp ends at four pixels.
ISOLENS_SHARED uint32_t drawn_colour(Inspection inspection, uint32_t primitive, const Float3& bary,
                                     float edge_distance) {
  if (inspection == Inspection::bary) return pack_colour(plain_colour(bary));
  if (inspection == Inspection::edge_distance)
    return pack_colour(ramp_colour(sqrtf(fabsf(edge_distance)) / 4));
  uint32_t scrambled = (primitive + 1) * 0x9e3779b1U;
  scrambled = (scrambled ^ scrambled >> 15) * 0x9e3779b1U;
  return scrambled >> 8 | 0x303030U;
}

/// An element is a pixel, and the viewport has one sample for each.
struct InspectPixel {
  Shading shading;
  Inspection inspection;
  /// Layers are counted from 0.
  int layer;
  /// The ends of the depth ramp.
  float near_depth, far_depth;

  ISOLENS_SHARED void operator()(size_t pixel) const {
    const Viewport& viewport = shading.viewport;
    const Fragment* front = shading.fragments + pixel;
    int count = 0;
    while (count < viewport.layers && is_finite(front[count * viewport.sample_count()].depth)) ++count;
    if (count <= (inspection == Inspection::count ? 0 : layer)) {
      shading.pixels[pixel] = blend_pixel({}, 0, 1, shading.backdrop);
      return;
    }
    shading.pixels[pixel] = inspection == Inspection::count
                                ? ramp_colour(static_cast<float>(count) / static_cast<float>(viewport.layers))
                                : colour_of(front[layer * viewport.sample_count()]);
  }

  ISOLENS_SHARED Rgba8 colour_of(const Fragment& fragment) const {
    if (is_coloured_when_drawn(inspection)) return unpack_colour(fragment.normal);
    if (inspection == Inspection::depth)
      return ramp_colour((far_depth - fragment.depth) / (far_depth - near_depth));
    const Float3 normal = unpack_normal(fragment.normal);
    // As in a normal map, red points to the right, green up, and blue toward the eye.
    if (inspection == Inspection::normal)
      return plain_colour(Float3{1 - normal.x, 1 + normal.y, 1 - normal.z} * 0.5F);
    const Float3 lit = light(normal, (fragment.side & 1) != 0, shading.materials[fragment.side / 2].colour);
    return {encode_srgb(lit.x), encode_srgb(lit.y), encode_srgb(lit.z)};
  }
};

}  // namespace isolens::kernels
