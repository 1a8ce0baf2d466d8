// Everything that decides a picture: sources of data, the items that are made from them, and views of those.
#pragma once

#include <algorithm>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "base/enum_table.h"
#include "base/image.h"
#include "scene/colours/colouring.h"
#include "scene/figure/figure.h"
#include "scene/items/kinds.h"
#include "scene/look.h"
#include "scene/views/view.h"
#include "volume/volume.h"

namespace isolens {

using kernels::Compositor;
using kernels::Inspection;

template <>
inline constexpr auto enum_table<Compositor> =
    std::to_array<EnumEntry<Compositor>>({{Compositor::alpha, "alpha", "Alpha"},
                                          {Compositor::sum, "sum", "Sum"},
                                          {Compositor::norm, "norm", "Norm"}});

template <>
inline constexpr auto enum_table<Inspection> =
    std::to_array<EnumEntry<Inspection>>({{Inspection::none, "none", "Picture"},
                                          {Inspection::layer, "layer", "One layer"},
                                          {Inspection::depth, "depth", "Depth"},
                                          {Inspection::normal, "normal", "Normals"},
                                          {Inspection::id, "id", "Face ids"},
                                          {Inspection::bary, "bary", "Barycentrics"},
                                          {Inspection::edge_distance, "distance", "Edge distance"},
                                          {Inspection::count, "count", "Fragment count"}});

enum class Coordinates : uint8_t { lps, ras };

template <>
inline constexpr auto enum_table<Coordinates> = std::to_array<EnumEntry<Coordinates>>(
    {{Coordinates::lps, "lps", "LPS"}, {Coordinates::ras, "ras", "RAS"}});

/// Data that items are made from. The volume says where it lies in the world, and lists any atoms.
struct SceneSource {
  SourceId id{};
  std::shared_ptr<const Volume> volume;

  bool operator==(const SceneSource&) const = default;
};

/// A scene is a value: copying one is cheap, and equal scenes give equal pictures.
///
/// A scene file that lacks a member's key means the member's default, so no default may ever change, and a
/// new member's must leave the picture as it was. What a newly opened volume gets instead belongs in
/// `make_scene`.
struct Scene {
  std::vector<SceneSource> sources;
  Items items;
  /// There is always at least one. Flags and the window's controls change the first.
  std::vector<View> views = std::vector<View>(1);

  /// (a, b, c, d) keeps the part of the world where ax + by + cz + d >= 0.
  std::optional<glm::dvec4> clip_plane;
  bool cap = false;
  bool drop_nan = false;
  /// Periodic grids repeat their first voxels at the far faces of the cell.
  bool wrap = false;
  /// A clipped surface ends exactly at the plane, and the caps of nested surfaces all show.
  bool clean_cuts = false;
  /// Pieces are chosen from the whole surface, and the crop and the clip plane then cut those.
  bool pieces_before_cuts = false;
  /// The caps of surfaces show the slices' voxels, in place of their own colour.
  bool cap_voxels = false;
  /// How the positions of medical data are shown. The scene's own are always LPS.
  Coordinates coordinates = Coordinates::lps;

  int width = 1920;
  int height = 1080;
  int samples = 4;
  DrawMode mode = DrawMode::surface;
  /// The radius of a drawn vertex, in pixels.
  double point_radius = 1.5;
  Colour background{0x17, 0x1a, 0x21, 0xff};
  /// How many depth layers a sample keeps. `layer_count` chooses when it is not given.
  std::optional<int> layers;
  Compositor compositor = Compositor::alpha;
  /// How many pixels beyond a silhouette the surface fades out over.
  double softness = 0;
  Inspection inspection = Inspection::none;
  /// Layers are counted from 0 at the front.
  int inspected_layer = 0;
  Look look;
  Light light;
  Colouring colouring;
  /// Meshes are saved with the colouring's colours.
  bool colours_meshes = false;
  /// Where vertices would merge into a moiré, only some of them are drawn.
  bool thins_points = false;
  /// Each series is shown this share of the way to its next step.
  double step_blend = 0;
  Figure figure;
  /// A picture reads at most this many MiB of the volumes that follow the view.
  int detail = 512;

  /// The place of a source in `sources`. Both throw std::out_of_range when the scene has no such source.
  size_t source_index(SourceId id) const;
  const std::shared_ptr<const Volume>& volume(SourceId id) const { return sources[source_index(id)].volume; }
  /// The input, whose units and axes are the scene's.
  const std::shared_ptr<const Volume>& first_volume() const { return sources.at(0).volume; }

  /// The first source that is more than an atomic model, or else the input.
  SourceId first_grid() const;
  /// Equal scenes give equal pictures only while this stays the same. It rises when voxels are changed in
  /// place.
  uint64_t revision() const;
  /// Whether the volume's grid continues to the far faces of its cell.
  bool wraps(const VolumeInfo& volume) const { return wrap && volume.is_periodic; }

  // Shorthands for what is used most.
  std::vector<Surface>& surfaces() { return items.of<Surface>(); }
  const std::vector<Surface>& surfaces() const { return items.of<Surface>(); }
  std::vector<VolumeRendering>& renderings() { return items.of<VolumeRendering>(); }
  const std::vector<VolumeRendering>& renderings() const { return items.of<VolumeRendering>(); }
  std::vector<Ruler>& rulers() { return items.of<Ruler>(); }
  const std::vector<Ruler>& rulers() const { return items.of<Ruler>(); }
  std::vector<LabelMap>& label_maps() { return items.of<LabelMap>(); }
  const std::vector<LabelMap>& label_maps() const { return items.of<LabelMap>(); }
  std::vector<HeatMap>& heat_maps() { return items.of<HeatMap>(); }
  const std::vector<HeatMap>& heat_maps() const { return items.of<HeatMap>(); }
  std::vector<Measurement>& measurements() { return items.of<Measurement>(); }
  const std::vector<Measurement>& measurements() const { return items.of<Measurement>(); }
  std::vector<Lasso>& lassos() { return items.of<Lasso>(); }
  const std::vector<Lasso>& lassos() const { return items.of<Lasso>(); }
  std::vector<Annotation>& annotations() { return items.of<Annotation>(); }
  const std::vector<Annotation>& annotations() const { return items.of<Annotation>(); }
  std::vector<Keyframe>& keyframes() { return items.of<Keyframe>(); }
  const std::vector<Keyframe>& keyframes() const { return items.of<Keyframe>(); }
  Slices& slices() { return items.of<Slices>().front(); }
  const Slices& slices() const { return items.of<Slices>().front(); }
  Model& model() { return items.of<Model>().front(); }
  const Model& model() const { return items.of<Model>().front(); }
  View& view() { return views.front(); }
  const View& view() const { return views.front(); }
  Camera& camera() { return view().camera; }
  const Camera& camera() const { return view().camera; }

  /// The settings of the scene as a whole. Items and views declare their own.
  static std::vector<SceneField> fields();
  bool operator==(const Scene&) const = default;
};

/// Shows `volume` alone, with its suggested surfaces. The other settings are the defaults.
Scene make_scene(std::shared_ptr<const Volume> volume);

/// Does nothing when no item has the id, or when it is a built-in one.
void remove_item(Scene& scene, ItemId id);
/// Call after erasing items from their lists, since a later item may get the id of one that has gone.
void forget_removed_items(Scene& scene);

/// The colouring that a surface takes: its own, or the scene's, or none at all.
inline const Colouring* colouring_of(const Scene& scene, const Surface& surface) {
  if (surface.colouring.by != ColourBy::none) return &surface.colouring;
  return surface.mapped && scene.colouring.by != ColourBy::none ? &scene.colouring : nullptr;
}

inline bool is_in_a_view(const Scene& scene, const Item& item) {
  return std::ranges::any_of(scene.views, [&](const View& view) { return !view.hides(item.id); });
}

/// Whether a crop or the clip plane cuts the surface.
inline bool is_cut(const Scene& scene, const Surface& surface) {
  return scene.clip_plane || surface.crop != kernels::CropBox{};
}

inline bool has_surface_of(const Scene& scene, SourceId source) {
  return std::ranges::find(scene.surfaces(), source, &Surface::source) != scene.surfaces().end();
}

inline bool has_label_map_of(const Scene& scene, SourceId source) {
  return std::ranges::count(scene.label_maps(), source, &LabelMap::source) > 0;
}

/// The surface that encloses the other side of the same frame, at minus this one's level.
std::optional<size_t> mirror_of(const Scene& scene, size_t surface);

/// Whether the slices' voxels are drawn among the surfaces, on their caps, or in the panel of any view.
inline bool shows_slices(const Scene& scene) {
  return scene.slices().in_3d != Axes::none || (scene.cap && scene.cap_voxels) ||
         std::ranges::any_of(scene.views, [](const View& view) { return view.slices.shown; });
}

inline bool has_volume_that_follows_view(const Scene& scene) {
  return std::ranges::any_of(scene.sources,
                             [](const SceneSource& source) { return source.volume->follows_view; });
}

/// Whether the nearest fragment alone decides a sample's colour.
bool is_opaque(const Scene& scene);
/// How many of the nearest fragments each sample shows.
int layer_count(const Scene& scene);

/// The eight corners of each source's grid.
std::vector<glm::dvec3> corners_of_sources(const Scene& scene);
/// The sphere around the centres of all voxels of all sources.
BoundingSphere bounding_sphere(const Scene& scene);

}  // namespace isolens
