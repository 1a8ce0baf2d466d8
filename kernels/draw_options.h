// What to draw and where. docs/reference/rendering.md defines screen space and each array.
#pragma once

#include <cstdint>

#include "kernels/shared/vector.h"

namespace isolens::kernels {

inline constexpr int max_image_side = 16384;
inline constexpr int max_samples = 16;
inline constexpr int max_layers = 150;
inline constexpr uint32_t max_batches = 1 << 15;

/// A face is three vertex indices.
using Face = Vec3<uint32_t>;

/// A mesh's size lives beside the arrays it counts, so that drawing need not wait for extraction.
struct MeshSize {
  uint32_t vertices = 0;
  uint32_t faces = 0;

  bool operator==(const MeshSize&) const = default;
};

/// A mesh that is only counted may be larger than any that fits in arrays.
struct MeshCounts {
  uint64_t vertices = 0;
  uint64_t faces = 0;
};

/// The arrays are in the back end's memory.
struct MeshView {
  const Float3* positions = nullptr;
  const Float3* normals = nullptr;
  const Face* faces = nullptr;
  /// It may be null when `capacity` is exact.
  const MeshSize* size = nullptr;
  /// This is an upper bound of `*size` that the host knows.
  MeshSize capacity;

  bool operator==(const MeshView&) const = default;
};

/// Takes a position to NDC (x / w, y / w) and to its depth z. Unless set, positions are in NDC already.
struct Projection {
  LinearForm x{{1, 0, 0}, 0}, y{{0, 1, 0}, 0}, z{{0, 0, 1}, 0}, w{{0, 0, 0}, 1};
  /// Nearer fragments are clipped. It must not be negative.
  float near_plane = 0;
  bool perspective_correct = false;

  bool operator==(const Projection&) const = default;
};

enum class Primitive : uint8_t { triangles, points };

/// What a false-colour picture shows.
enum class Inspection : uint8_t { none, layer, depth, normal, id, bary, edge_distance, count };

/// A range of faces or points, which is cut short where the mesh ends.
struct IndexRange {
  uint32_t first = 0;
  uint32_t count = 0x7fffffff;

  bool operator==(const IndexRange&) const = default;
};

/// One mesh, drawn as its triangles or as its vertices.
struct Batch {
  MeshView mesh;
  Primitive primitive = Primitive::triangles;
  IndexRange range;
  Projection projection;
  /// Takes a normal to view space, whose axes are those of NDC.
  Matrix3<float> normal_to_view;
  bool cull_backfaces = false;
  /// A face also covers the samples whose squared NDC distance to it is less than this.
  float blur_radius = 0;
  /// Clamps barycentrics at zero, and renormalises them.
  bool clip_barycentric = false;
  /// The radius is in NDC. `point_radii`, when given, holds one for each point instead.
  float point_radius = 0;
  const float* point_radii = nullptr;
  /// Brings a point nearer by this times its w, so that the surface it lies on does not cut it.
  float point_lift = 0;
  /// In a picture, a point's alpha falls as 1 - d^2 / r^2.
  bool points_fade = false;
  Inspection inspection = Inspection::none;
  /// This is added to an index for its false colour, when the mesh is a part of a larger one.
  uint32_t id_offset = 0;
  /// With these, a batch has several materials. A face takes the least code of its vertices, which
  /// `code_materials`, if given, turns into a number. That number is added to the batch's index.
  const uint32_t* vertex_codes = nullptr;
  const uint16_t* code_materials = nullptr;
  /// Below 1, only about this share of the points is drawn. A hash of its position chooses each.
  float point_share = 1;

  bool operator==(const Batch&) const = default;
};

/// Columns [left, right) and rows [top, bottom).
struct PixelRect {
  int left = 0, top = 0, right = 0, bottom = 0;

  ISOLENS_SHARED int width() const { return right - left; }
  ISOLENS_SHARED int height() const { return bottom - top; }
  ISOLENS_SHARED bool empty() const { return right <= left || bottom <= top; }
  ISOLENS_SHARED size_t area() const { return static_cast<size_t>(width()) * static_cast<size_t>(height()); }
  ISOLENS_SHARED PixelRect overlap(const PixelRect& other) const {
    return {larger(left, other.left), larger(top, other.top), smaller(right, other.right),
            smaller(bottom, other.bottom)};
  }
  bool operator==(const PixelRect&) const = default;
};

/// The part of a full image that one call draws. Output arrays cover `rect` alone, row by row.
struct Viewport {
  int width = 0;
  int height = 0;
  PixelRect rect;
  int samples = 1;
  /// This is K: how many of the nearest primitives each sample keeps.
  int layers = 1;

  static Viewport whole(int width, int height, int samples = 1, int layers = 1) {
    return {width, height, {0, 0, width, height}, samples, layers};
  }
  ISOLENS_SHARED size_t sample_count() const { return rect.area() * static_cast<size_t>(samples); }
  ISOLENS_SHARED size_t fragment_count() const { return sample_count() * static_cast<size_t>(layers); }
  bool operator==(const Viewport&) const = default;
};

/// PyTorch3D's arrays, of shape (samples, rows, columns, layers), with -1 in unused slots. Points have no
/// `bary`.
struct FragmentArrays {
  int32_t* index = nullptr;
  float* zbuf = nullptr;
  Float3* bary = nullptr;
  float* dists = nullptr;
};

/// The alpha of a fragment that hides all that its material can.
inline constexpr uint16_t opaque_alpha = 65535;

/// What lighting needs to know of one surface at one sample. It no longer refers to a mesh. Arrays of these
/// have the shape (layers, samples, rows, columns), and hold nothing of use behind a sample's first infinite
/// depth.
struct Fragment {
  float depth;
  /// This is the view-space normal, packed by `pack_normal`, or else a false colour.
  uint32_t normal;
  /// This is twice the batch's index, plus one on a back face.
  uint16_t side;
  /// It runs from 0 to `opaque_alpha`, and multiplies the material's opacity.
  uint16_t alpha;
};

enum class Compositor : uint8_t { alpha, sum, norm };

/// Colours are in linear light.
struct Material {
  Float3 colour{};
  float opacity = 1;

  bool operator==(const Material&) const = default;
};

struct Backdrop {
  Float3 colour{};
  float alpha = 1;

  bool operator==(const Backdrop&) const = default;
};

/// A pixel is in sRGB, with straight alpha.
struct alignas(4) Rgba8 {
  uint8_t red = 0, green = 0, blue = 0, alpha = 255;

  bool operator==(const Rgba8&) const = default;
};

struct Style;

/// How fragments become pixels.
struct Shading {
  const Fragment* fragments = nullptr;
  Viewport viewport;
  /// There is one for each batch.
  const Material* materials = nullptr;
  Backdrop backdrop;
  /// This many rows at the top and at the bottom of the viewport's rectangle get no pixels.
  int margin_above = 0, margin_below = 0;
  /// The pixels start with the first row below the margin.
  Rgba8* pixels = nullptr;
  Compositor compositor = Compositor::alpha;
  /// Only this many layers are shown.
  int shown_layers = max_layers;
  /// When given, it grows by the number of pixels where light passes the layers shown and more may lie
  /// behind.
  uint32_t* starved_pixels = nullptr;
  /// It is in the back end's memory, and shared/shade/style.h defines it. With none, materials are only lit.
  const Style* style = nullptr;

  ISOLENS_SHARED size_t pixel_count() const {
    return static_cast<size_t>(viewport.rect.height() - margin_above - margin_below) * viewport.rect.width();
  }
  ISOLENS_SHARED const Fragment* front(size_t pixel, int sample) const {
    return fragments +
           static_cast<size_t>(sample * viewport.rect.height() + margin_above) * viewport.rect.width() +
           pixel;
  }
};

}  // namespace isolens::kernels
