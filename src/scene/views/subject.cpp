#include "scene/views/subject.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <tuple>

#include "base/chunks.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "scene/draw_list.h"
#include "scene/labels/label_maps.h"
#include "scene/shown_voxels.h"
#include "scene/surface_points.h"
#include "scene/views/framing.h"
#include "volume/large/pyramid.h"
#include "volume/positions.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// Finds the outline of all the surfaces that one frame has within one crop.
class Outliner {
 public:
  Outliner(const Scene& scene, std::span<const Surface* const> surfaces)
      : clip_plane_(scene.clip_plane),
        shown_(shown_volume(scene, *surfaces.front())),
        overview_(shown_->is_large() ? overview_of_crop(*shown_, surfaces.front()->crop) : nullptr),
        volume_(overview_ ? *overview_ : *shown_),
        held_(volume_.load_frame(surfaces.front()->frame)) {
    const auto [first, last] = overview_ ? kernels::CropBox() : surfaces.front()->crop;
    first_ = {first.x, first.y, first.z};
    last_ = glm::min(glm::ivec3(last.x, last.y, last.z), volume_.dims - 1);
    for (const Surface* surface : surfaces) {
      (surface->inside == Inside::label ? labels_ : levels_).push_back(surface->level);
      if (surface->inside == Inside::below) highest_below_ = std::max(highest_below_, surface->level);
    }
    std::ranges::sort(levels_);
    std::ranges::sort(labels_);
    is_capped_ = scene.cap;
  }

  /// A large volume is looked at through some of its rows, unless that finds next to nothing.
  std::vector<glm::dvec3> points() const {
    constexpr double voxels_in_first_look = 0x1p24;
    constexpr size_t enough_points = 2000;
    if (glm::any(glm::lessThan(last_, first_))) return {};
    const glm::dvec3 size = last_ - first_ + 1;
    const auto step = static_cast<int>(std::ceil(std::sqrt(size.x * size.y * size.z / voxels_in_first_look)));
    std::vector<glm::dvec3> found = scan(step);
    return step > 1 && found.size() < enough_points ? scan(1) : found;
  }

 private:
  /// Two voxels have a surface between them when their zones differ.
  ptrdiff_t zone_of(double value) const {
    if (std::isnan(value)) return zone_outside();
    const auto label = std::ranges::lower_bound(labels_, value);
    if (label != labels_.end() && *label == value) return -1 - (label - labels_.begin());
    return std::ranges::upper_bound(levels_, value) - levels_.begin();
  }

  /// This is the zone of NaN, and of what lies beyond a cap.
  ptrdiff_t zone_outside() const {
    return highest_below_ == -HUGE_VAL ? 0
                                       : std::ranges::upper_bound(levels_, highest_below_) - levels_.begin();
  }

  void read_zones(int y, int z, std::vector<double>& values, std::vector<ptrdiff_t>& zones) const {
    values.resize(last_.x - first_.x + 1);
    zones.resize(values.size());
    read_values(held_.voxels(), kernels::voxel_offset(volume_.grid(), {first_.x, y, z}), values);
    for (size_t x = 0; x < values.size(); ++x)
      zones[x] = x > 0 && values[x] == values[x - 1] ? zones[x - 1] : zone_of(values[x]);
  }

  /// Adds the first and the last place of a row at which a surface lies.
  void add_ends(int y, int z, int step, std::span<const ptrdiff_t> zones, std::span<const ptrdiff_t> beside,
                std::span<const ptrdiff_t> beneath, std::vector<glm::dvec3>& points) const {
    const size_t start = points.size();
    const ptrdiff_t outside = zone_outside();
    for (size_t x = 0; x < zones.size(); ++x) {
      const bool is_crossed = x > 0 && zones[x] != zones[x - 1];
      const bool is_cap = is_capped_ && zones[x] != outside && (x == 0 || x + 1 == zones.size());
      if (!is_crossed && !is_cap && zones[x] == beside[x] && zones[x] == beneath[x]) continue;
      glm::dvec3 voxel(first_.x + static_cast<double>(x), y, z);
      if (is_crossed) {
        voxel.x -= 0.5;
      } else if (!is_cap) {
        voxel[zones[x] != beside[x] ? 1 : 2] -= 0.5 * step;
      }
      const glm::dvec3 point = world_position(volume_, voxel);
      if (clip_plane_ && glm::dot(*clip_plane_, glm::dvec4(point, 1)) < 0) continue;
      points.resize(std::min(points.size(), start + 1));
      points.push_back(point);
    }
  }

  std::vector<glm::dvec3> scan(int step) const {
    constexpr size_t slices_per_chunk = 8;
    const auto count = static_cast<size_t>((last_.z - first_.z) / step) + 1;
    const auto chunks = map_chunks(count, slices_per_chunk, [&](size_t first, size_t end) {
      std::vector<glm::dvec3> points;
      std::vector<double> values;
      // These are the rows of the slice before, which give way to this slice's one by one.
      std::vector<std::vector<ptrdiff_t>> rows((last_.y - first_.y) / step + 1);
      std::vector<ptrdiff_t> zones;
      for (size_t slice = first > 0 ? first - 1 : 0; slice < end; ++slice) {
        const int z = first_.z + static_cast<int>(slice) * step;
        for (size_t row = 0; row < rows.size(); ++row) {
          const int y = first_.y + static_cast<int>(row) * step;
          read_zones(y, z, values, zones);
          if (slice >= first)
            add_ends(y, z, step, zones, row > 0 ? rows[row - 1] : zones, slice > 0 ? rows[row] : zones,
                     points);
          rows[row].swap(zones);
        }
      }
      return points;
    });
    std::vector<glm::dvec3> all;
    for (const auto& chunk : chunks) all.insert(all.end(), chunk.begin(), chunk.end());
    return all;
  }

  std::optional<glm::dvec4> clip_plane_;
  std::shared_ptr<const Volume> shown_, overview_;
  const Volume& volume_;
  FrameVoxels held_;
  glm::ivec3 first_{}, last_{};
  std::vector<double> levels_, labels_;
  /// This is the highest level that encloses lower values.
  double highest_below_ = -HUGE_VAL;
  bool is_capped_ = false;
};

/// Voxels show from the value at which the function stops being clear, so they are outlined like that level.
std::vector<glm::dvec3> outline_of_voxels(Scene scene, const VolumeRendering& rendering) {
  // This share of the first rise is too faint to count.
  constexpr double faint_share = 0.2;
  const Transfer& transfer = rendering.transfer;
  const auto shown =
      std::ranges::find_if(transfer, [](const TransferPoint& point) { return point.opacity > 0; });
  if (shown == transfer.end()) return {};
  const Surface surface{.source = rendering.source,
                        .frame = rendering.frame,
                        .level = shown == transfer.begin()
                                     ? -HUGE_VAL
                                     : std::lerp(std::prev(shown)->value, shown->value, faint_share),
                        .crop = rendering.crop};
  scene.cap = true;
  return Outliner(scene, std::array{&surface}).points();
}

std::vector<glm::dvec3> outline_of_labels(Scene scene, const LabelMesh& mesh) {
  const std::vector<Surface> surfaces = known_label_surfaces(scene, scene.label_maps()[mesh.map], mesh.layer);
  if (surfaces.empty()) return {};
  std::vector<const Surface*> all;
  all.reserve(surfaces.size());
  for (const Surface& surface : surfaces) all.push_back(&surface);
  scene.cap = true;
  return Outliner(scene, all).points();
}

/// The factor by which the only view can zoom in before a point comes near to its edge.
double room_to_zoom(const Scene& scene, std::span<const glm::dvec3> points) {
  constexpr double margin = 1.08;
  const kernels::PixelRect rect = camera_rect(scene);
  if (rect.empty()) return 1;
  const CameraPose pose = place_camera(scene.camera(), bounding_sphere(scene));
  const glm::dvec2 sides(rect.width(), rect.height());
  const glm::dvec2 slopes = sides / std::min(sides.x, sides.y) * pose.half_extent / pose.distance / margin;
  const bool is_perspective = !scene.camera().orthographic;
  double distance = 0;
  for (const glm::dvec3& point : points) {
    const glm::dvec3 offset = point - pose.target;
    const double nearer = -glm::dot(offset, pose.forward);
    const double away = std::max(std::abs(glm::dot(offset, pose.right)) / slopes.x,
                                 std::abs(glm::dot(offset, pose.up)) / slopes.y);
    // The eye stays well outside a subject that points at it.
    distance = std::max({distance, is_perspective ? away + nearer : away, 2 * nearer});
  }
  return distance > 0 ? pose.distance / distance : 1;
}

}  // namespace

std::vector<glm::dvec3> outline_of_surfaces(const Scene& scene) {
  std::map<std::tuple<SourceId, int, std::array<int, 6>>, std::vector<const Surface*>> groups;
  for (const Contour& drawn : build_draw_list(scene).contours) {
    const Surface& surface = scene.surfaces()[drawn.surface];
    const auto& [first, last] = surface.crop;
    groups[{surface.source, surface.frame, {first.x, first.y, first.z, last.x, last.y, last.z}}].push_back(
        &surface);
  }
  std::vector<glm::dvec3> points;
  for (const auto& [key, surfaces] : groups)
    std::ranges::copy(Outliner(scene, surfaces).points(), std::back_inserter(points));
  return points;
}

std::vector<glm::dvec3> points_of_other_items(const Scene& scene) {
  std::vector<glm::dvec3> points;
  const DrawList list = build_draw_list(scene);
  for (const VolumeDraw& draw : list.volumes)
    std::ranges::copy(outline_of_voxels(scene, draw.rendering), std::back_inserter(points));
  for (const Draw& draw : list.draws) {
    if (const auto* const labels = std::get_if<LabelMesh>(&draw.geometry))
      std::ranges::copy(outline_of_labels(scene, *labels), std::back_inserter(points));
    const auto* const recipe = std::get_if<MeshRecipe>(&draw.geometry);
    // The outline of its surface stands for a wire mesh, and its atoms for a model, which may be huge.
    if (recipe == nullptr || (recipe->volume && (draw.lit < 1 || recipe->volume->structure))) continue;
    for (const auto& [x, y, z] : recipe->build(*recipe).positions)
      points.emplace_back(draw.index_to_world * glm::dvec4(x, y, z, 1));
  }
  for (const Model& model : scene.items.of<Model>()) {
    const SceneSource* const source = atoms_source(scene, model);
    if (!model.visible || source == nullptr || !source->volume->structure) continue;
    std::vector<glm::dvec3> atoms = atoms_of_residues(*source->volume, chosen_residues(scene, model));
    if (atoms.empty())
      std::ranges::transform(source->volume->atoms, std::back_inserter(atoms), &Atom::position);
    // These two stand for the room that an atom's ball takes.
    for (const glm::dvec3& atom : atoms) points.insert(points.end(), {atom - 1.0, atom + 1.0});
  }
  return points;
}

void frame_points(Scene& scene, std::span<const glm::dvec3> points, double margin) {
  if (points.empty()) return;
  const BoundingSphere subject = sphere_around(points);
  const BoundingSphere all = bounding_sphere(scene);
  // Few digits make a tidy command line, and move the picture by less than a pixel in a hundred.
  const auto rounded = [](const auto& value, double size) {
    const double scale = std::pow(10, 2 - std::floor(std::log10(size)));
    return scale >= 1 ? glm::round(value * scale) / scale + 0.0
                      : glm::round(value * scale) * std::round(1 / scale) + 0.0;
  };
  const double factor = all.radius / (margin * subject.radius);
  scene.camera().pan = rounded(subject.centre - all.centre, subject.radius);
  scene.camera().zoom = 1;
  zoom(scene.camera(), rounded(factor, factor));
}

void fill_with_points(Scene& scene, std::span<const glm::dvec3> points) {
  frame_points(scene, points);
  double factor = HUGE_VAL;
  for (size_t view = 0; view < scene.views.size(); ++view) {
    if (view == 0 || scene.views[view].link)
      factor = std::min(factor, room_to_zoom(isolate_view(scene, view), points));
  }
  // Steps of a twentieth keep the zoom a short number.
  constexpr double steps = 20;
  if (factor > 1) zoom(scene.camera(), std::floor(factor * steps) / steps);
}

void face_points(Scene& scene, std::span<const glm::dvec3> points, double room) {
  constexpr int degrees_per_step = 10;
  constexpr double least_room = 2;
  const BoundingSphere subject = sphere_around(points);
  const glm::dvec3 reach(0, 0, subject.radius + std::max(0.7 * room, least_room));
  frame_points(scene, std::array{subject.centre - reach, subject.centre + reach}, 1);
  glm::dmat3 spread(0);
  for (const glm::dvec3& point : points)
    spread += glm::outerProduct(point - subject.centre, point - subject.centre);
  Camera& camera = scene.camera();
  Camera tried = camera;
  double thinnest = HUGE_VAL;
  for (int elevation = -80; points.size() > 2 && elevation <= 80; elevation += degrees_per_step) {
    for (int azimuth = -90; azimuth < 90; azimuth += degrees_per_step) {
      tried.azimuth = azimuth;
      tried.elevation = elevation;
      const glm::dvec3 forward = place_camera(tried, {}).forward;
      if (const double depth = glm::dot(forward, spread * forward); depth < thinnest) {
        thinnest = depth;
        camera = tried;
      }
    }
  }
}

}  // namespace isolens
