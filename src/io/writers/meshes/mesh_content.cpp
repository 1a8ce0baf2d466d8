#include "io/writers/meshes/mesh_content.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <set>
#include <utility>

#include "base/chunks.h"
#include "base/errors.h"
#include "io/decode/text.h"
#include "io/decode/units.h"
#include "mesh/separation.h"
#include "scene/colours/fit_colouring.h"

namespace isolens {
namespace {

/// Further than this many voxels from the origin, a float would move a vertex by more than about a hundredth
/// of one.
constexpr double far_away = 1e5;
/// A wider gap between vertices, in voxels, would visibly change the surface.
constexpr double widest_gap = 1.0 / 8;
/// trimesh rounds to eight decimals before it welds, so vertices must be this far apart in the file's units.
/// For a tiny volume that would be a wide gap, so it is given up beyond this many voxels.
constexpr double welding_distance = 2e-8;
constexpr double widest_welding_gap = 1.0 / 512;
/// A model that is smaller than this many millimetres is hard to find in a program that assumes a unit.
constexpr double smallest_visible_model = 0.1;

double largest_size(const glm::dvec3& vector) {
  return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// Returns the most that the matrix can stretch each coordinate of a vector within `sizes`.
glm::dvec3 stretch(const glm::dmat3& matrix, const glm::dvec3& sizes) {
  return glm::abs(matrix[0]) * sizes.x + glm::abs(matrix[1]) * sizes.y + glm::abs(matrix[2]) * sizes.z;
}

/// These sizes decide how finely floats can place a volume's vertices.
struct Extent {
  explicit Extent(const Volume& volume)
      : voxels(largest_size(volume.dims)),
        across(largest_size(stretch(glm::dmat3(volume.index_to_world), volume.dims))),
        offset(largest_size(volume.index_to_world[3])),
        voxels_per_unit(
            largest_size(stretch(glm::inverse(glm::dmat3(volume.index_to_world)), glm::dvec3(1)))) {}

  bool is_far() const { return offset * voxels_per_unit > far_away; }

  double voxels;
  /// These two are in world units.
  double across, offset;
  double voxels_per_unit;
};

/// Positions are written with their origin, except where doubles or an anchor take that off the floats.
bool floats_hold_offset(const Extent& extent, const MeshFormat& format) {
  return !extent.is_far() || format.precision == MeshPrecision::floats;
}

/// Returns the least power of two, in voxels, that still keeps two vertices apart once they are written and
/// read.
double least_gap(const Extent& extent, const MeshFormat& format, double scale) {
  const double for_decimals = std::min(welding_distance / scale * extent.voxels_per_unit, widest_welding_gap);
  const double reach = extent.across + (floats_hold_offset(extent, format) ? extent.offset : 0);
  const double for_floats = 2 * FLT_EPSILON * std::max(extent.voxels, reach * extent.voxels_per_unit);
  int exponent = 0;
  std::frexp(std::max(for_floats, for_decimals), &exponent);
  return std::ldexp(1.0, exponent);
}

/// Different levels of one frame never meet, but their caps do. So each surface that may touch another gets a
/// slot of its own. The labels of one frame may be thousands, and share a slot.
std::vector<uint32_t> slots_of(const Scene& scene) {
  const std::vector<Surface>& all = scene.surfaces();
  std::set<double> levels;
  const bool may_touch = std::ranges::any_of(all, [&](const Surface& surface) {
    return scene.cap || surface.inside == Inside::label || surface.frame != all.front().frame ||
           surface.source != all.front().source || !levels.insert(surface.level).second;
  });
  std::vector<uint32_t> slots(all.size());
  std::map<std::pair<SourceId, int>, uint32_t> of_labels;
  std::set<std::tuple<SourceId, int, double>> labels;
  uint32_t next = 0;
  for (size_t index = 0; may_touch && index < all.size(); ++index) {
    const Surface& surface = all[index];
    const bool shares = surface.visible && surface.inside == Inside::label &&
                        labels.emplace(surface.source, surface.frame, surface.level).second;
    slots[index] = shares ? of_labels.try_emplace({surface.source, surface.frame}, next).first->second : next;
    if (slots[index] == next) ++next;
  }
  return slots;
}

/// Surfaces that touch are each shifted by another part of the gap, so that none shares a vertex with
/// another. A label shrinks by the gap instead, which also keeps it from crossing its neighbours.
void keep_apart(Mesh& mesh, double slot, double slots, double least, bool shrinks) {
  const auto gap = static_cast<float>(std::min(least * slots, widest_gap));
  if (shrinks && mesh.edges.empty()) shrink_along_normals(mesh, gap);
  (mesh.edges.empty() ? snap_apart : separate_vertices)(mesh, gap);
  if (shrinks && !mesh.edges.empty()) shrink_along_edges(mesh, gap);
  if (slots > 1) mesh.index_to_world[3] = mesh.index_to_world * glm::dvec4(glm::dvec3(gap / slots * slot), 1);
}

/// This is a half turn about z, so the winding holds.
void turn_to_ras(Mesh& mesh) {
  for (int column = 0; column < 4; ++column) mesh.index_to_world[column] *= glm::dvec4(-1, -1, 1, 1);
  for (kernels::Float3& normal : mesh.normals) normal = {-normal.x, -normal.y, normal.z};
}

void scale_about_origin(Mesh& mesh, double scale) {
  for (int column = 0; column < 4; ++column) mesh.index_to_world[column] *= glm::dvec4(glm::dvec3(scale), 1);
}

std::string name_of(const Surface& surface, size_t index) {
  if (!surface.name.empty()) return printable(surface.name);
  return fmt::format("surface_{}_{}_{}", index + 1, enum_entry(surface.inside).name, surface.level);
}

std::vector<Colour> colours_of_vertices(const Scene& scene, const Surface& surface, const Mesh& mesh) {
  constexpr size_t vertices_per_chunk = 1 << 16;
  const Colouring* const colouring = colouring_of(scene, surface);
  if (colouring == nullptr || (colouring == &scene.colouring && !scene.colours_meshes)) return {};
  std::vector<glm::dvec3> points(mesh.positions.size());
  for (size_t vertex = 0; vertex < points.size(); ++vertex) points[vertex] = mesh.world_position(vertex);
  const std::vector<double> values = colouring_values(scene, *colouring, points);
  std::vector<Colour> colours(values.size());
  for_each_chunk(colours.size(), vertices_per_chunk, [&](size_t first, size_t end) {
    for (size_t vertex = first; vertex < end; ++vertex)
      colours[vertex] = mapped_colour(*colouring, values[vertex], surface.colour);
  });
  return colours;
}

void choose_units(MeshContent& content, const Volume& volume, const MeshFormat& format,
                  const MeshOptions& options) {
  const std::optional<LengthUnit> own = find_length_unit(volume.units);
  if (!own) return;
  const LengthUnit written = options.keep_units ? *own : find_length_unit(format.assumed_unit).value_or(*own);
  content.units = written.symbol;
  content.scale = own->millimetres / written.millimetres;
  const double across = Extent(volume).across * options.scale;
  if (content.scale < 1 && across * own->millimetres < smallest_visible_model) {
    content.warnings.push_back(fmt::format(
        "{} is in {}, which makes the volume only {:.2g} across; keep the units (--keep-units) to write {}",
        format.name, written.symbol, across * content.scale, own->symbol));
  }
}

void check_precision(MeshContent& content, const Extent& extent, const MeshFormat& format, double scale) {
  const double reach = (extent.across + extent.offset) * scale;
  const double voxel = scale / extent.voxels_per_unit;
  const bool suits_floats = reach < FLT_MAX && voxel * FLT_EPSILON > FLT_MIN;
  content.is_in_range &= suits_floats || format.precision == MeshPrecision::doubles;
  content.needs_doubles |= extent.is_far() || !suits_floats;
  if (extent.is_far() && floats_hold_offset(extent, format)) {
    content.warnings.push_back(
        fmt::format("this far from the origin, {}'s 32-bit floats move vertices by up to {:.2g} voxels, and "
                    "may join them; the other formats do not",
                    format.name, FLT_EPSILON / 2 * reach / voxel));
  }
}

}  // namespace

std::string MeshContent::signature() const {
  std::string text = "isolens";
  if (!space.empty()) text.append(" SPACE=").append(space);
  if (!units.empty()) text.append(" UNITS=").append(units);
  return text;
}

MeshContent prepare_content(const Scene& scene, std::vector<Mesh> meshes, const MeshFormat& format,
                            const MeshOptions& options) {
  const Volume& first = *scene.first_volume();
  const bool is_ras = options.space == AnatomicalSpace::ras;
  if (is_ras && !first.is_lps) {
    throw UsageError(first.name +
                     " does not say where the patient's left and right are, so it has no RAS space");
  }
  MeshContent content{.is_points = options.points};
  if (first.is_lps) content.space = is_ras ? "RAS" : "LPS";
  choose_units(content, first, format, options);
  const double whole_scale = content.scale * options.scale;
  for (const auto& source : scene.sources)
    check_precision(content, Extent(*source.volume), format, whole_scale);

  const std::vector<uint32_t> slot_of = slots_of(scene);
  const uint32_t slots = slot_of.empty() ? 1 : std::bit_ceil(std::ranges::max(slot_of) + 1);
  std::vector<uint32_t> sharers(slots);
  for (const uint32_t slot : slot_of) ++sharers[slot];
  for (uint32_t index = 0; index < meshes.size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    const Extent extent(*scene.volume(surface.source));
    MeshPart part{std::move(meshes[index]), index, name_of(surface, index), surface.level, surface.colour,
                  surface.opacity,          {},    content.vertices};
    part.vertex_colours = colours_of_vertices(scene, surface, part.mesh);
    part.colour.alpha = static_cast<uint8_t>(std::lround(surface.opacity * 255));
    if (options.points) {
      part.mesh.faces.clear();
    } else if (format.is_welded) {
      keep_apart(part.mesh, slot_of[index], slots, least_gap(extent, format, whole_scale),
                 surface.inside == Inside::label && sharers[slot_of[index]] > 1);
    }
    if (is_ras) turn_to_ras(part.mesh);
    scale_about_origin(part.mesh, options.scale);
    if (extent.is_far()) part.anchor = part.mesh.index_to_world[3];
    content.has_names |= !surface.name.empty();
    content.vertices += part.mesh.positions.size();
    content.faces += part.mesh.faces.size();
    content.parts.push_back(std::move(part));
  }
  return content;
}

}  // namespace isolens
