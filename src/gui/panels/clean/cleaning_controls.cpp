#include "gui/panels/clean/cleaning_controls.h"

#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "gui/common/text.h"
#include "gui/panels/whole_volume.h"
#include "gui/tools/tool_button.h"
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
  start_row("Keep");
  const auto chosen = segmented_choice(
      enum_table<Keep>, is_picking || !filter.kept_points.empty() ? Keep::nearest : filter.keep,
      "Keep every piece, the largest, or those that you click. A piece that is kept "
      "loses its cavities, and so prints solid.");
  if (chosen) {
    // Every piece shows until one is clicked.
    const bool starts_picking = *chosen == Keep::nearest;
    filter.keep = starts_picking ? Keep::all : *chosen;
    filter.kept_points.clear();
    if (starts_picking != is_picking) workspace.chrome.tool.toggle(piece_tool);
  }
  if (workspace.chrome.tool.is(piece_tool))
    text("Click one, or hold Shift and click several.", colours::accent);
}

void draw_removal(Workspace& workspace, PieceFilter& filter) {
  ActiveTool& tool = workspace.chrome.tool;
  tool_button("Remove pieces", tool, remove_tool, shared_width(2),
              "Each piece that you click goes. Dragging still turns the view.");
  ImGui::SameLine();
  checkbox("Fill cavities", filter.fills_cavities, scene_field("fill-cavities").help);
  if (filter.removed_points.empty()) {
    if (tool.is(remove_tool)) text("Click the pieces to remove.", colours::accent);
    return;
  }
  text(fmt::format("{} removed", filter.removed_points.size()), colours::muted);
  align_right(text_width("Restore"));
  if (text_link("Restore", "Restore pieces", "Brings back the pieces that were clicked away."))
    filter.removed_points.clear();
}

/// The link is offered while the other surfaces are cleaned in another way.
void offer_for_all(Scene& scene, const Surface& model) {
  const auto cleaned_alike = [&](Surface surface) {
    surface.smoothing = model.smoothing;
    surface.pieces.min_size = model.pieces.min_size;
    surface.pieces.fills_cavities = model.pieces.fills_cavities;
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

  if (!surface.pieces.hides_pieces() &&
      !is_whole_or_say(scene, surface.source, "To hide pieces or to measure"))
    return;
  const double across = glm::length(volume.index_to_world * glm::dvec4(volume.dims, 0));
  const std::string help =
      fmt::format("Hide the pieces, and fill the cavities, that are less than this across, in {}.",
                  volume.units.empty() ? "the volume's own units" : printable(unit_symbol(volume)));
  const ValueControl dust{
      "Hide dust", help, {.max = round_to_digits(across / 2, 2).value_or(1), .knee = across / 100}, true};
  surface.pieces.min_size = std::max(
      slider_row(dust, surface.pieces.min_size, workspace.chrome.notices).value_or(surface.pieces.min_size),
      0.0);
  draw_keep(workspace, surface.pieces);
  draw_removal(workspace, surface.pieces);
  if (surface.pieces.hides_pieces() && is_cut(scene, surface))
    checkbox("Choose pieces before cutting", scene.pieces_before_cuts,
             scene_field("pieces-before-cuts").help);
  offer_for_all(scene, surface);
}

void draw_lassos(Workspace& workspace) {
  ActiveTool& tool = workspace.chrome.tool;
  start_row("Lasso");
  const float width = shared_width(2);
  tool_button("Cut away", tool, lasso_cut_tool, width,
              "Draw around a region, in 3D or on a slice. All that lies behind it goes.");
  ImGui::SameLine();
  tool_button("Keep only", tool, lasso_keep_tool, width,
              "Draw around a region, in 3D or on a slice. All else goes.");
  if (tool.is(lasso_cut_tool) || tool.is(lasso_keep_tool)) text("Drag around the region.", colours::accent);

  Scene& scene = workspace.session.scene;
  for (size_t index = 0; index < scene.lassos().size(); ++index) {
    const Lasso& lasso = scene.lassos()[index];
    text(fmt::format("Lasso {} {}", index + 1,
                     lasso.shape.keeps_inside ? "keeps a region" : "cuts a region away"),
         colours::muted);
    align_right(text_width("Restore"));
    if (text_link("Restore", fmt::format("Restore lasso {}", index + 1), "Brings back what it cut away."))
      return remove_item(scene, lasso.id);
  }
}

}  // namespace isolens::gui
