#include "scene/items/surface.h"

#include <climits>
#include <utility>

#include "mesh/wire_mesh.h"
#include "scene/draw_list.h"
#include "scene/fields/field_access.h"
#include "scene/figure/world_lines.h"
#include "scene/map_zone.h"
#include "scene/shown_voxels.h"
#include "volume/levels/typed_level.h"

namespace isolens {
namespace {

void set_level(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const std::string text = field_text(field, value);
  const std::optional<TypedLevel> typed = parse_level(text);
  if (!typed) reject_value(field, text, level_forms);
  Surface& surface = owner_at<Surface>(scene, index);
  if (scene.sources.empty()) return;
  try {
    Progress progress;
    const Isolevel resolved =
        resolve_level(*typed, surface.inside, *scene.volume(surface.source), surface.frame, progress);
    surface.level = resolved.level;
    surface.inside = resolved.inside;
  } catch (const UsageError& error) {
    throw SettingError(field.name, fmt::format("'{}' cannot be used: {}", text, error.what()));
  }
}

void set_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const SourceId source = to_source(field, value, scene);
  Surface& surface = owner_at<Surface>(scene, index);
  if (std::exchange(surface.source, source) == source) return;
  surface.frame = 0;
  surface.crop = {};
}

/// It reads the parameters in the order in which `wire_recipe` lists them.
Mesh wires_of(const MeshRecipe& recipe) {
  const std::vector<double>& numbers = recipe.parameters;
  const auto whole = [&](size_t place) { return static_cast<int>(numbers[place]); };
  WireOptions options{.frame = whole(0),
                      .level = numbers[1],
                      .is_label = numbers[2] != 0,
                      .crop = {{whole(3), whole(4), whole(5)}, {whole(6), whole(7), whole(8)}},
                      .wraps = numbers[9] != 0,
                      .radius = numbers[10]};
  if (numbers.size() > 12) options.clip = glm::dvec4(numbers[12], numbers[13], numbers[14], numbers[15]);
  return wire_mesh(*recipe.volume, options);
}

MeshRecipe wire_recipe(const Scene& scene, const Surface& surface) {
  const std::shared_ptr<const Volume> volume = shown_volume(scene, surface);
  const auto& [first, last] = surface.crop;
  // From afar, wires of a fixed width on the page would close the mesh.
  const double radius =
      std::min(0.8 * fine_pen(scene) * pixel_length(scene), 0.06 * glm::length(volume->index_to_world[0]));
  MeshRecipe recipe{wires_of,
                    volume,
                    {1.0 * surface.frame, surface.level, surface.inside == Inside::label ? 1.0 : 0.0,
                     1.0 * first.x, 1.0 * first.y, 1.0 * first.z, 1.0 * last.x, 1.0 * last.y, 1.0 * last.z,
                     scene.wraps(*volume) ? 1.0 : 0.0, radius, static_cast<double>(volume->revision())}};
  for (int part = 0; scene.clip_plane && part < 4; ++part)
    recipe.parameters.push_back((*scene.clip_plane)[part]);
  return recipe;
}

}  // namespace

std::vector<SceneField> Surface::fields() {
  using enum FieldScope;
  using Stage = FieldStage;
  // clang-format off
  return {
      {.name = "level", .form = "L", .help = "The isolevel: in the data's own units, or as 3sigma, 99%, 80%enclosed, skin or bone. Repeat it for more surfaces, or give none.",
       .access = {set_level, getter<&Surface::level>}, .scope = mesh, .stage = Stage::level, .is_required = true},
      {.name = "surface-volume", .form = "N", .help = "The volume that the surface comes from: 0 is INPUT, 1 the first that was added, and so on.",
       .min = 0, .max = INT_MAX, .access = {set_source, getter<&Surface::source>}, .scope = mesh, .stage = Stage::source, .key = "volume"},
      {.name = "inside", .help = "Enclose the values above the level, those below it, or those equal to it.",
       .access = member<&Surface::inside>, .scope = mesh, .stage = Stage::frame},
      {.name = "frame", .form = "N", .help = "The time point or channel, counted from 0.",
       .min = 0, .max = INT_MAX, .access = frame_of<Surface>, .scope = mesh, .stage = Stage::frame},
      {.name = "crop", .form = "X0,Y0,Z0,X1,Y1,Z1", .help = "Keep the voxels from the first index to the last; or none.",
       .min = 0, .max = INT_MAX, .access = crop_of<Surface>, .scope = mesh},
      {.name = "visible", .form = "true|false", .help = "Whether the surface is shown.",
       .access = member<&Surface::visible>, .scope = mesh},
      {.name = "smooth", .form = "SIGMA", .help = "Blur the volume first, by a Gaussian of this many voxels of its finest axis.",
       .min = 0, .max = 8, .access = member<&Surface::smoothing>, .scope = mesh},
      {.name = "min-piece", .form = "LENGTH", .help = "Hide the pieces that span less than this along every axis, in world units.",
       .min = 0, .access = member<&Surface::pieces, &PieceFilter::min_size>, .scope = mesh},
      {.name = "keep", .help = "Keep every piece, the one of the greatest area, or the one nearest to a point.",
       .access = member<&Surface::pieces, &PieceFilter::keep>, .scope = mesh},
      {.name = "keep-point", .form = "X,Y,Z", .help = "That point, in world coordinates.",
       .access = member<&Surface::pieces, &PieceFilter::point>, .scope = mesh, .is_position = true},
      {.name = "keep-pieces", .form = "X,Y,Z,...", .help = "Keep only the pieces that are nearest to these points, and the one that --keep chooses; or none.",
       .access = member<&Surface::pieces, &PieceFilter::kept_points>, .scope = mesh, .storage = FieldStorage::if_changed, .is_position = true},
      {.name = "remove-pieces", .form = "X,Y,Z,...", .help = "Remove the pieces whose surface passes within four voxels of these points; or none.",
       .access = member<&Surface::pieces, &PieceFilter::removed_points>, .scope = mesh, .storage = FieldStorage::if_changed, .is_position = true},
      {.name = "fill-cavities", .help = "Leave out the closed cavities, and whatever lies in them, as for printing.",
       .access = member<&Surface::pieces, &PieceFilter::fills_cavities>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = "colour", .form = "COLOUR", .help = "The surface's colour: #rrggbb or a name.",
       .access = member<&Surface::colour>, .scope = mesh},
      {.name = "opacity", .form = "A", .help = "From 0 to 1; below 1, what lies behind the surface shows through.",
       .min = 0, .max = 1, .access = member<&Surface::opacity>, .scope = mesh},
      {.name = "surface-style", .help = "Draw it solid, or as a wire mesh. By itself, a crystal's map is a wire mesh around chosen residues.",
       .access = member<&Surface::style>, .storage = FieldStorage::if_changed},
      {.name = "mapped", .form = "true|false", .help = "Whether the surface takes the colour map, when there is one.",
       .access = member<&Surface::mapped>, .scope = mesh},
      {.name = "surface-name", .form = "TEXT", .help = "What the legend, the window's list and the table of measures call the surface.",
       .access = name_of_item<Surface>, .scope = mesh, .storage = FieldStorage::never},
  };
  // clang-format on
}

void Surface::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const Surface& surface = scene.surfaces()[index];
  if (!surface.visible) return;
  const Colouring* const colouring = colouring_of(scene, surface);
  Draw draw{.geometry = SurfaceMesh{index},
            .index_to_world = scene.volume(surface.source)->index_to_world,
            .fill = colouring != nullptr ? Fill::colour_map : Fill::colour,
            .colour = surface.colour,
            .opacity = surface.opacity,
            .colouring = colouring != nullptr ? *colouring : Colouring()};
  list.contours.push_back({index, draw.index_to_world, surface.colour});
  if (scene.mode == DrawMode::surface && is_wire(scene, surface)) {
    draw.geometry = wire_recipe(scene, surface);
    draw.opacity = 1;
    draw.lit = 0.3;
  } else if (const Slices& slices = scene.slices(); scene.cap && scene.cap_voxels) {
    draw.slice = {scene.volume(slices.source), sliced_frame(scene), SliceTexture::whole, 0, slices.window};
  }
  add_in_mode(scene, std::move(draw), list);
}

bool is_wire(const Scene& scene, const Surface& surface) {
  if (surface.style != SurfaceStyle::automatic) return surface.style == SurfaceStyle::wire;
  return !is_whole_model(scene.model().residues) && scene.model().zone > 0 &&
         scene.volume(surface.source)->quantity == Quantity::crystal_density;
}

}  // namespace isolens
