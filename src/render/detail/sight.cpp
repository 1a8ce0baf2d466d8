#include "render/detail/sight.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "base/chunks.h"
#include "kernels/shared/maths/elementary.h"
#include "volume/positions.h"

namespace isolens {
namespace {

/// Finer blocks may open a gap in what hid a box, so a hidden one is still read once its voxels are large.
constexpr double hidden_share = 0.125;
constexpr int rays_along_longer_side = 64;
/// Less than two hundredths of the light pass this optical depth.
constexpr double hiding_optical_depth = 4;

std::array<glm::dvec3, 8> corners_of(const Volume& volume, const IndexBox& box) {
  std::array<glm::dvec3, 8> corners{};
  for (int corner = 0; corner < 8; ++corner)
    corners[corner] =
        volume.index_to_world *
        glm::dvec4(
            glm::dvec3(box.first + box.dims * glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2)) - 0.5, 1);
  return corners;
}

bool are_all_behind(std::span<const glm::dvec3> corners, const glm::dvec4& plane) {
  return std::ranges::all_of(
      corners, [&](const glm::dvec3& corner) { return glm::dot(plane, glm::dvec4(corner, 1)) < 0; });
}

/// A cut takes its shape from the voxels on both of its sides, so it concerns a box that is two voxels away.
std::array<glm::dvec3, 8> corners_around(const Volume& volume, const IndexBox& octant) {
  const int longest = std::max({octant.dims.x, octant.dims.y, octant.dims.z});
  return corners_of(volume, octant.widened(1 + 4 * longest / volume.pyramid().sizes.block_side));
}

/// A ray in a volume's finest grid, where voxel i reaches from i to i + 1. Its parameter is a depth.
struct GridRay {
  glm::dvec3 origin, step;

  /// Returns the depths at which it enters and leaves the box.
  glm::dvec2 through(const IndexBox& box) const {
    glm::dvec2 depths(-HUGE_VAL, HUGE_VAL);
    for (int axis = 0; axis < 3; ++axis) {
      const double rate = step[axis] == 0 ? DBL_MIN : step[axis];
      const auto [enter, exit] =
          std::minmax({(box.first[axis] - origin[axis]) / rate, (box.end()[axis] - origin[axis]) / rate});
      depths = {std::max(depths.x, enter), std::min(depths.y, exit)};
    }
    return depths;
  }
};

/// Follows what a ray passes, and tells when nothing further can be seen.
class Cover {
 public:
  Cover(const Subject& subject, bool has_caps) : subject_(subject), was_outside_(has_caps) {}

  /// `spacings` is the length of the ray within these values.
  bool is_complete_after(const ValueSpan& values, double spacings) {
    if (subject_.rendering) {
      if (const double opacity = subject_.opacities(values).x; opacity > 0)
        optical_depth_ -= spacings * kernels::logarithm(std::max(1 - opacity, DBL_MIN));
      return optical_depth_ > hiding_optical_depth;
    }
    if (!subject_.may_show(values)) (subject_.encloses(values) ? was_inside_ : was_outside_) = true;
    return was_inside_ && was_outside_;
  }

 private:
  const Subject& subject_;
  bool was_outside_;
  bool was_inside_ = false;
  double optical_depth_ = 0;
};

}  // namespace

Sight::Sight(Scene scene)
    : scene_(std::move(scene)),
      draws_(build_draw_list(scene_)),
      subjects_(subjects_of(scene_, draws_)),
      slices_(slice_views(scene_)),
      framing_(scene_),
      rect_(view_rect(scene_)) {
  if (rect_.empty()) return;
  const std::array<glm::dvec2, 4> corners{{{rect_.left, rect_.top},
                                           {rect_.right, rect_.top},
                                           {rect_.right, rect_.bottom},
                                           {rect_.left, rect_.bottom}}};
  const CameraPose& pose = framing_.view();
  for (size_t side = 0; side < corners.size(); ++side) {
    const Ray ray = framing_.ray_through(corners[side]);
    glm::dvec3 normal = glm::cross(ray.direction, side % 2 == 0 ? pose.right : pose.up);
    if (glm::dot(normal, pose.target - ray.origin) < 0) normal = -normal;
    planes_.emplace_back(normal, -glm::dot(normal, ray.origin));
  }
  rays_ = glm::ivec2(rect_.width(), rect_.height()) * rays_along_longer_side /
              std::max(rect_.width(), rect_.height()) +
          2;
}

glm::dvec2 Sight::depths_of(const Subject& subject) const {
  const double distance = framing_.view().distance;
  const double reach =
      subject.rendering && subject.rendering->slab > 0 ? subject.rendering->slab / 2 : HUGE_VAL;
  return {std::max(scene_.camera().orthographic ? -HUGE_VAL : near_plane * distance, distance - reach),
          distance + reach};
}

double Sight::hiding_depth(const Subject& subject, const BlockTree& tree, const Ray& ray) const {
  // A step goes this many of the finest voxels past a face, so that rounding cannot hold it there.
  constexpr double nudge = 0.01;
  const Volume& volume = *subject.recipe.volume;
  const glm::dvec3 per_depth = ray.direction / glm::dot(ray.direction, framing_.view().forward);
  const glm::dmat4 to_grid = glm::inverse(volume.index_to_world);
  const GridRay path{glm::dvec3(to_grid * glm::dvec4(ray.origin, 1)) + 0.5,
                     to_grid * glm::dvec4(per_depth, 0)};
  const glm::dvec2 within = path.through(subject.kept);
  double depth = std::max(within.x, depths_of(subject).x);
  double end = std::min(within.y, depths_of(subject).y);
  if (scene_.clip_plane) {
    const double height = glm::dot(*scene_.clip_plane, glm::dvec4(ray.origin, 1));
    const double rate = glm::dot(glm::dvec3(*scene_.clip_plane), per_depth);
    if (rate > 0) depth = std::max(depth, -height / rate);
    if (rate < 0 || (rate == 0 && height < 0)) end = std::min(end, rate == 0 ? -HUGE_VAL : -height / rate);
  }
  const double spacings_per_depth = glm::length(per_depth) / smallest_spacing(volume);
  const double past_face = nudge / glm::length(path.step);
  Cover cover(subject, scene_.cap && depth > depths_of(subject).x);
  while (depth < end) {
    const glm::ivec3 voxel = glm::clamp(glm::ivec3(path.origin + path.step * (depth + past_face)),
                                        subject.kept.first, subject.kept.end() - 1);
    const BlockTree::Node& node = tree.node_at(voxel);
    const glm::ivec3 own = voxel >> tree.shift_of(node);
    IndexBox passed = node.octant_box(node.octant_at(own));
    ValueSpan values = node.spans[node.octant_at(own)];
    if (!values.is_constant() && subject.may_show(values)) {
      const int side = node.summary->cell_side();
      passed = {own / side * side, glm::ivec3(side)};
      values = node.summary->span_of(passed);
    }
    const double next = std::max(path.through(tree.in_finest(node, passed)).y, depth + past_face);
    if (cover.is_complete_after(values, (next - depth) * spacings_per_depth))
      return subject.rendering ? next : depth;
    depth = next;
  }
  return HUGE_VAL;
}

void Sight::look(const std::function<const BlockTree&(const VoxelRecipe&)>& tree_of) {
  depths_.assign(static_cast<size_t>(rays_.x) * rays_.y, HUGE_VAL);
  for (const Subject& subject : subjects_) {
    const bool may_hide =
        subject.rendering ? subject.rendering->mode == VolumeMode::composite : subject.is_opaque;
    if (!may_hide || subject.kept.count() == 0) continue;
    const BlockTree& tree = tree_of(subject.recipe);
    for_each_chunk(rays_.y, 1, [&](size_t row, size_t /*end*/) {
      for (int column = 0; column < rays_.x; ++column) {
        const glm::dvec2 share = glm::dvec2(column, row) / glm::dvec2(rays_ - 1);
        const Ray ray = framing_.ray_through(
            glm::mix(glm::dvec2(rect_.left, rect_.top), glm::dvec2(rect_.right, rect_.bottom), share));
        double& depth = depths_[row * rays_.x + column];
        depth = std::min(depth, hiding_depth(subject, tree, ray));
      }
    });
  }
}

bool Sight::is_hidden(std::span<const glm::dvec3> corners, double nearest) const {
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (const glm::dvec3& corner : corners) {
    const std::optional<glm::dvec2> point = framing_.image_point(corner);
    if (!point) return false;
    low = glm::min(low, *point);
    high = glm::max(high, *point);
  }
  const auto among_rays = [&](const glm::dvec2& point) {
    return glm::clamp((point - glm::dvec2(rect_.left, rect_.top)) / glm::dvec2(rect_.width(), rect_.height()),
                      0.0, 1.0) *
           glm::dvec2(rays_ - 1);
  };
  const glm::ivec2 first = glm::floor(among_rays(low));
  const glm::ivec2 last = glm::ceil(among_rays(high));
  for (int row = first.y; row <= last.y; ++row) {
    for (int column = first.x; column <= last.x; ++column) {
      if (depths_[static_cast<size_t>(row) * rays_.x + column] >= nearest) return false;
    }
  }
  return true;
}

double Sight::from_camera(const Subject& subject, const IndexBox& box) const {
  const Volume& volume = *subject.recipe.volume;
  const std::array<glm::dvec3, 8> corners = corners_of(volume, box);
  if (rect_.empty() ||
      std::ranges::any_of(planes_, [&](const glm::dvec4& plane) { return are_all_behind(corners, plane); }))
    return 0;
  if (scene_.clip_plane && are_all_behind(corners_around(volume, box), *scene_.clip_plane)) return 0;
  const CameraPose& pose = framing_.view();
  const auto depth_of = [&](const glm::dvec3& point) { return glm::dot(point - pose.eye, pose.forward); };
  const auto [front, back] = std::ranges::minmax(corners, {}, depth_of);
  const glm::dvec2 drawn = depths_of(subject);
  if (depth_of(back) < drawn.x || depth_of(front) > drawn.y) return 0;
  double at_target = std::min(rect_.width(), rect_.height()) / (2 * pose.half_extent);
  if (is_hidden(corners, depth_of(front))) at_target *= hidden_share;
  if (scene_.camera().orthographic) return at_target;
  // A large box beside the eye has a corner at no depth, though all that is seen of it is far away.
  constexpr double least_cosine = 0.8;
  const glm::dvec3 nearest = world_position(
      volume, glm::clamp(voxel_position(volume, pose.eye), glm::dvec3(box.first), glm::dvec3(box.end() - 1)));
  return at_target * pose.distance /
         std::max({depth_of(front), least_cosine * glm::distance(nearest, pose.eye), drawn.x});
}

bool Sight::meets_cap(const Subject& subject, const IndexBox& box) const {
  return scene_.cap && scene_.clip_plane && !subject.rendering &&
         !are_all_behind(corners_around(*subject.recipe.volume, box), -*scene_.clip_plane);
}

double Sight::pixels_per_length(const Subject& subject, const IndexBox& box) const {
  const IndexBox kept = box.overlap(subject.kept);
  if (kept.count() == 0) return 0;
  double pixels = from_camera(subject, kept);
  for (const SliceView& view : slices_) {
    if (!subject.has_contours || view.is_projection ||
        voxels_in_view(*subject.recipe.volume, view).overlap(kept).count() == 0)
      continue;
    const auto heights =
        std::ranges::minmax(corners_of(*subject.recipe.volume, kept), {},
                            [&](const glm::dvec3& corner) { return view.project(corner).z; });
    if (view.project(heights.min).z <= 0 && view.project(heights.max).z >= 0)
      pixels = std::max(pixels, 1 / pixel_length_of(view));
  }
  return pixels;
}

IndexBox voxels_in_view(const Volume& volume, const SliceView& view) {
  const glm::dmat4 to_voxels =
      glm::inverse(volume.index_to_world) * view.volume->index_to_world * view.to_even;
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (const int x : {view.rect.left, view.rect.right}) {
    for (const int y : {view.rect.top, view.rect.bottom}) {
      const glm::dvec3 voxel = to_voxels * glm::dvec4(x, y, 0, 1);
      low = glm::min(low, voxel);
      high = glm::max(high, voxel);
    }
  }
  return IndexBox::between(nearest_voxel(volume, low), nearest_voxel(volume, high) + 1);
}

double pixel_length_of(const SliceView& view) {
  return glm::length((view.volume->index_to_world * view.to_even)[0]);
}

}  // namespace isolens
