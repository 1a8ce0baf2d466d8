// Takes the place of Backend::shade in a view that shows volumes. A pixel has one ray, which stops at each of
// its samples' fragments in turn, so volumes and surfaces are composited in one order of depth.
#pragma once

#include "kernels/shared/march/composite_ray.h"
#include "kernels/shared/march/project_ray.h"
#include "kernels/shared/march/sparse_pixels.h"
#include "kernels/shared/shade/pixel.h"
#include "kernels/shared/shade/style.h"
#include "kernels/shared/tiles/tiled_ray.h"

namespace isolens::kernels {

/// Hands out the fragments of all of a pixel's samples, from front to back.
class PixelFragments {
 public:
  ISOLENS_SHARED PixelFragments(const Shading& shading, size_t pixel)
      : shading_(shading),
        pixel_(pixel),
        shown_(smaller(shading.shown_layers, shading.viewport.layers)),
        samples_(shading.fragments != nullptr ? shading.viewport.samples : 0) {
    for (int sample = 0; sample < samples_; ++sample) {
      layers_[sample] = 0;
      clear_[sample] = 1;
    }
  }

  /// Returns the depth of the next one, which is infinite after the last.
  ISOLENS_SHARED float find_next() {
    float nearest = INFINITY;
    for (int sample = 0; sample < samples_; ++sample) {
      if (layers_[sample] == shown_) continue;
      if (const float depth = fragment(sample, layers_[sample])->depth; depth < nearest) {
        nearest = depth;
        next_ = sample;
      }
    }
    return nearest;
  }

  ISOLENS_SHARED void add_next(int column, int row, GatheredLight& light) {
    const int layer = layers_[next_]++;
    const Fragment* const own = fragment(next_, layer);
    const Medium lit = lit_fragment(shading_, own, column, row, layer == 0);
    const float share = clear_[next_] / static_cast<float>(samples_);
    light.colour = light.colour + lit.emission * (share * light.through_volumes);
    light.note(lit.extinction * clear_[next_] * light.through_volumes, own->depth);
    light.through_surfaces = larger(light.through_surfaces - lit.extinction * share, 0.0F);
    clear_[next_] *= 1 - lit.extinction;
    if (layer + 1 == shown_ && shading_.starved_pixels != nullptr)
      lacks_layers_ |= lacks_layers(shading_, fragment(next_, 0), clear_[next_] * light.through_volumes);
  }

  /// Every sample has met an opaque fragment by this depth.
  ISOLENS_SHARED float hidden_depth() const {
    float farthest = samples_ > 0 ? 0 : INFINITY;
    for (int sample = 0; sample < samples_; ++sample) {
      float depth = INFINITY;
      for (int layer = 0; layer < shown_ && is_finite(fragment(sample, layer)->depth) && !is_finite(depth);
           ++layer) {
        const Fragment& own = *fragment(sample, layer);
        if (fragment_alpha(own, shading_.materials[own.side / 2]) >= 1) depth = own.depth;
      }
      farthest = larger(depth, farthest);
    }
    return farthest;
  }

  ISOLENS_SHARED bool has_run_out_of_layers() const { return lacks_layers_; }

 private:
  ISOLENS_SHARED const Fragment* fragment(int sample, int layer) const {
    return shading_.front(pixel_, sample) + layer * shading_.viewport.sample_count();
  }

  /// The result's extinction is the fragment's alpha.
  ISOLENS_RARE static Medium lit_fragment(const Shading& shading, const Fragment* fragment, int column,
                                          int row, bool is_front) {
    const Material material = shading.materials[fragment->side / 2];
    Appearance appearance{material.colour, fragment_alpha(*fragment, material)};
    if (shading.style != nullptr) apply_style(shading, fragment, column, row, is_front, appearance);
    Float3 normal = unpack_normal(fragment->normal);
    if (shading.style != nullptr) normal = toward_lights(shading.style->effects, normal);
    const Float3 lit = light(normal, (fragment->side & 1) != 0, appearance.colour);
    const Float3 colour = shading.style != nullptr ? styled_colour(appearance, lit, shading.backdrop) : lit;
    return {colour * appearance.alpha, appearance.alpha};
  }

  const Shading& shading_;
  size_t pixel_;
  int shown_, samples_;
  int next_ = 0;
  bool lacks_layers_ = false;
  uint8_t layers_[max_samples];
  float clear_[max_samples];
};

/// Elements go through the pixels in tiles, so that the rays of one warp read the same voxels.
struct PixelTiles {
  static constexpr int side = 16;

  ISOLENS_SHARED static int across(int pixels) { return (pixels + side - 1) / side; }
  static size_t element_count(int width, int height) {
    return static_cast<size_t>(across(width)) * across(height) * side * side;
  }
  /// Returns the column and the row as x and y. They may lie beyond the image.
  ISOLENS_SHARED static Int3 pixel_of(size_t element, int width) {
    const auto tile = static_cast<int>(element / (size_t{side} * side));
    const auto within = static_cast<int>(element % (size_t{side} * side));
    const int warp = within / 32;
    return {tile % across(width) * side + warp % 2 * 8 + within % 8,
            tile / across(width) * side + warp / 2 * 4 + within / 8 % 4, 0};
  }
};

/// `Composites` and `Projects` say which modes the volumes may have. A single volume needs only one of the
/// two, and is then far quicker. Without `HasSurfaces`, no registers go to lighting fragments.
template <int Capacity, bool Composites, bool Projects, class Stored, bool HasTiles = false,
          bool HasSurfaces = true>
struct MarchPixels {
  static_assert(HasSurfaces || !Projects);

  /// A GPU hides the wait for voxels best with this many blocks at once, though registers then run short.
  static constexpr int blocks_at_once = Capacity > 1 || HasTiles ? 4 : (Composites ? 6 : 8);
  static constexpr bool is_slow = true;

  /// Its fragments are null in a view that draws nothing but volumes.
  Shading shading;
  ViewRays rays;
  MarchSettings settings;
  MarchedVolume volumes[Capacity];
  /// There is one for each volume, in the back end's memory, if `HasTiles`.
  const MarchedTree* trees = nullptr;
  int count = 0;
  /// When given, it gets the depth of what shows most in each pixel, or NaN where next to nothing does.
  float* depths = nullptr;
  SparsePixels sparse;

  ISOLENS_SHARED void operator()(size_t element) const {
    const PixelRect& rect = shading.viewport.rect;
    const Int3 within = PixelTiles::pixel_of(element, rect.width());
    const size_t pixel = static_cast<size_t>(within.y) * rect.width() + within.x;
    if (within.x >= rect.width() || pixel >= shading.pixel_count()) return;
    const int column = rect.left + within.x;
    const int row = rect.top + shading.margin_above + within.y;
    if (sparse.pixels != nullptr && sparse.interpolate(column, row, shading.pixels[pixel])) return;
    const GatheredLight light = gather(pixel, column, row);
    constexpr float faint = 0.05F;
    if (depths != nullptr) depths[pixel] = 1 - light.clear() > faint ? light.strongest_depth : NAN;
    shading.pixels[pixel] = blend_pixel(light.colour, 1 - light.clear(), 1, shading.backdrop);
  }

 private:
  /// The light of projections adds up, and makes one layer at the depth of the most opaque.
  ISOLENS_SHARED Medium projections(const ViewRay& ray, float hidden_depth, float& depth) const {
    Medium sum;
    float strongest = 0;
    for (int index = 0; index < (Capacity == 1 ? 1 : count); ++index) {
      if (volumes[index].mode == VolumeMode::composite) continue;
      Projected found;
      if constexpr (HasTiles) {
        found = project_tiles(volumes[index], trees[index], ray, hidden_depth);
      } else {
        found = project<Stored>(volumes[index], ray, hidden_depth);
      }
      if (is_nan(found.value)) continue;
      const Medium own = volumes[index].table.at(found.value);
      sum = {sum.emission + own.emission, sum.extinction + own.extinction * (1 - sum.extinction)};
      if (own.extinction <= strongest) continue;
      strongest = own.extinction;
      depth = found.depth;
    }
    return sum;
  }

  /// The marcher is made in place. If a function returned it, nvcc would keep it in memory and not in
  /// registers, and a picture would take half as long again.
  ISOLENS_SHARED GatheredLight gather(size_t pixel, int column, int row) const {
    const Float3 origin = rays.position(column, row, 0);
    const ViewRay ray{origin, rays.position(column, row, 1) - origin};
    if constexpr (HasTiles) {
      TiledCompositeRay<Capacity> composite(volumes, trees, count, settings, ray);
      return gather_along(ray, composite, pixel, column, row);
    } else {
      CompositeRay<Capacity, Stored> composite(volumes, count, settings, ray);
      if constexpr (HasSurfaces) {
        return gather_along(ray, composite, pixel, column, row);
      } else {
        GatheredLight light;
        composite.march_to(INFINITY, light);
        return light;
      }
    }
  }

  template <class Marcher>
  ISOLENS_SHARED GatheredLight gather_along(const ViewRay& ray, Marcher& composite, size_t pixel, int column,
                                            int row) const {
    PixelFragments fragments(shading, pixel);
    float projection_depth = INFINITY;
    Medium projection;
    if constexpr (Projects) projection = projections(ray, fragments.hidden_depth(), projection_depth);

    GatheredLight light;
    while (light.clear() > 0) {
      const float depth = smaller(fragments.find_next(), projection_depth);
      if constexpr (Composites) composite.march_to(depth, light);
      if (!is_finite(depth)) break;
      if (Projects && depth == projection_depth) {
        light.colour = light.colour + projection.emission * light.clear();
        light.note(projection.extinction * light.clear(), depth);
        light.through_volumes *= 1 - projection.extinction;
        projection_depth = INFINITY;
      } else {
        fragments.add_next(column, row, light);
      }
    }
    if (fragments.has_run_out_of_layers()) accumulate(*shading.starved_pixels, 1U);
    return light;
  }
};

template <class Stored>
using CompositeOneVolume = MarchPixels<1, true, false, Stored>;
template <class Stored>
using CompositeLoneVolume = MarchPixels<1, true, false, Stored, false, false>;
template <class Stored>
using ProjectOneVolume = MarchPixels<1, false, true, Stored>;
using MarchAnyVolumes = MarchPixels<max_volumes, true, true, void>;
using MarchTiledVolume = MarchPixels<1, true, true, void, true>;
using MarchTiledVolumes = MarchPixels<max_volumes, true, true, void, true>;

}  // namespace isolens::kernels
