#include "gui/panels/clean/cleaning_controls.h"

#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "gui/common/text.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

void draw_keep(Workspace& workspace, PieceFilter& filter) {
  const bool is_picking = workspace.chrome.tool.is(piece_tool);
  ImGui::AlignTextToFramePadding();
  row_label("Keep");
  const auto chosen =
      segmented_choice(enum_table<Keep>, is_picking ? Keep::nearest : filter.keep,
                       "Keep every piece, the largest, or one that you click. A piece that is kept "
                       "alone loses its cavities, and so prints solid.");
  if (chosen) {
    // Every piece shows until one is clicked.
    const bool starts_picking = *chosen == Keep::nearest;
    filter.keep = starts_picking ? Keep::all : *chosen;
    if (starts_picking != is_picking) workspace.chrome.tool.toggle(piece_tool);
  }
  if (workspace.chrome.tool.is(piece_tool)) text("Click the piece to keep.", colours::accent);
}

/// The link is offered while the other surfaces are cleaned in another way.
void offer_for_all(Scene& scene, const Surface& model) {
  const auto cleaned_alike = [&](Surface surface) {
    surface.smoothing = model.smoothing;
    surface.pieces.min_size = model.pieces.min_size;
    if (model.pieces.keep != Keep::nearest) surface.pieces.keep = model.pieces.keep;
    return surface;
  };
  if (std::ranges::all_of(scene.surfaces(),
                          [&](const Surface& other) { return cleaned_alike(other) == other; }))
    return;
  if (text_link("Clean all surfaces like this", "Clean all", "Gives every surface these settings."))
    std::ranges::transform(scene.surfaces(), scene.surfaces().begin(), cleaned_alike);
}

}  // namespace

void draw_cleaning(Workspace& workspace, size_t index) {
  Scene& scene = workspace.session.scene;
  Surface& surface = scene.surfaces()[index];
  const Volume& volume = *scene.volume(surface.source);
  if (scene.surfaces().size() > 1) {
    const std::string name = surface.name.empty()
                                 ? fmt::format("Surface {} of {}", index + 1, scene.surfaces().size())
                                 : printable(surface.name);
    single_line(fmt::format("{}, at {}", name, format_number(surface.level)), colours::faint);
  }
  const SceneField& smooth = scene_field("smooth");
  surface.smoothing = slider_row({"Smooth", smooth.help, {.max = smooth.max, .knee = 1}}, surface.smoothing,
                                 workspace.chrome.notices)
                          .value_or(surface.smoothing);

  const double across = glm::length(volume.index_to_world * glm::dvec4(volume.dims, 0));
  const std::string help =
      fmt::format("Hide the pieces, and fill the cavities, that are less than this across, in {}.",
                  volume.units.empty() ? "the volume's own units" : printable(unit_symbol(volume)));
  const ValueControl dust{
      "Hide dust",
      help,
      {.max = parse_typed_number(format_number(across / 2, 2)).value_or(1), .knee = across / 100},
      true};
  surface.pieces.min_size = std::max(
      slider_row(dust, surface.pieces.min_size, workspace.chrome.notices).value_or(surface.pieces.min_size),
      0.0);
  draw_keep(workspace, surface.pieces);
  if (surface.pieces.hides_pieces() && is_cut(scene, surface))
    checkbox("Choose pieces before cutting", scene.pieces_before_cuts,
             scene_field("pieces-before-cuts").help);
  offer_for_all(scene, surface);
}

}  // namespace isolens::gui
