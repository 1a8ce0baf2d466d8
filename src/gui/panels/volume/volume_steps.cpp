#include "gui/panels/volume/volume_steps.h"

#include <fmt/format.h>

#include "gui/actions/late_edits.h"
#include "gui/actions/opening.h"
#include "gui/panel.h"
#include "gui/session/session.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/field_rows.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "io/derive/derived_volume.h"
#include "io/open/other_fields.h"
#include "io/open/read_flags.h"

namespace isolens::gui {
namespace {

void start_step_row(const char* label, std::string_view flag) {
  start_row(label, std::ranges::find(read_flags(), flag, &Flag::name)->help);
}

/// Returns whether one was changed.
bool draw_three_numbers(Workspace& workspace, const char* label, std::string_view flag,
                        const SliderScale& scale, glm::dvec3& numbers) {
  start_step_row(label, flag);
  const glm::dvec3 before = numbers;
  const float width = shared_width(3);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    const ValueControl control{fmt::format("{} {}", label, "xyz"[axis]), {}, scale};
    numbers[axis] =
        number_field(control, numbers[axis], width, workspace.chrome.notices).value_or(numbers[axis]);
  }
  return numbers != before;
}

std::optional<ReadOptions> draw_derivation(const Volume& volume) {
  std::vector<std::string> names{""};
  for (const auto& [name, description] : fields_beside(volume)) {
    if (find_enum<Derivation>(name)) names.push_back(name);
  }
  const std::string current(volume.derivation ? enum_entry(*volume.derivation).name : "");
  const char* const underived = is_read_as_magnitude(volume) ? "Magnitude" : "As stored";
  const auto text_of = [&](const std::string& name) {
    const std::optional<Derivation> derivation = find_enum<Derivation>(name);
    return std::string(derivation ? enum_entry(*derivation).label : underived);
  };
  start_step_row("Field", "derive");
  const auto chosen = choice_list(
      "Derived field", text_of(current), names.size(), [&](size_t row) { return text_of(names[row]); },
      std::ranges::find(names, current) - names.begin(), rest_of_row());
  if (!chosen || names[*chosen] == current) return std::nullopt;
  return with_read_option(volume.read_options, "derive", names[*chosen]);
}

/// The fields of a flow are what its user came for, so they stand at the top of the side panel.
bool leads_with_fields(const Scene& scene) {
  if (scene.sources.empty() || scene.first_volume()->source.empty()) return false;
  return std::ranges::count(fields_beside(*scene.first_volume()), "vorticity",
                            &ReadChoice::Alternative::value) > 0;
}

void draw_flow_fields(Workspace& workspace) {
  const std::shared_ptr<const Volume> volume = workspace.session.scene.first_volume();
  if (const auto options = draw_derivation(*volume)) open_input(workspace, volume->source, *options);
}

void draw_cell_switches(Scene& scene, const Volume& volume) {
  field_checkbox("Wrap the cell", "wrap", scene.wrap);
  ImGui::SameLine();
  field_checkbox("Outline it", "cell", scene.model().shows_cell);
  if (scene.wrap && !volume.atoms.empty())
    field_checkbox("Bonds across its faces", "bonds-across", scene.model().bonds_across);
}

void draw_movement(Workspace& workspace, const SceneSource& source) {
  constexpr double furthest = 1e29;
  glm::dvec3 turn = source.volume->movement.turn;
  glm::dvec3 shift = source.volume->movement.shift;
  bool has_moved = draw_three_numbers(workspace, "Move", "move", {.min = -furthest, .max = furthest}, shift);
  if (!source.volume->stretch)
    has_moved |= draw_three_numbers(workspace, "Turn", "turn", {.min = -360, .max = 360}, turn);
  if (!has_moved) return;
  edit_with_voxels(workspace, {[id = source.id, turn, shift](Scene& scene) {
                     if (has_source(scene, id))
                       scene.sources[scene.source_index(id)].volume =
                           moved_volume(scene.volume(id), turn, shift);
                   }});
}

}  // namespace

std::optional<ReadOptions> draw_volume_steps(Workspace& workspace, const SceneSource& source) {
  const Volume& volume = *source.volume;
  std::optional<ReadOptions> options;
  Scene& scene = workspace.session.scene;
  const bool has_fields_above = source.volume == scene.first_volume() && leads_with_fields(scene);
  if (!volume.source.empty() && !volume.structure && !has_fields_above) options = draw_derivation(volume);
  if (!volume.source.empty() &&
      (volume.is_periodic || (volume.crystal && volume.quantity == Quantity::crystal_density))) {
    glm::dvec3 repeats = volume.repeats;
    if (draw_three_numbers(workspace, "Cells", "supercell", {.min = 1, .max = 100, .whole_numbers = true},
                           repeats))
      options = with_read_option(volume.read_options, "supercell",
                                 fmt::format("{},{},{}", repeats.x, repeats.y, repeats.z));
    if (!volume.is_periodic && button("Fill the cell by symmetry", rest_of_row()))
      options = with_read_option(volume.read_options, "expand", "cell");
  }
  if (volume.is_periodic) draw_cell_switches(scene, volume);
  // A lone volume would take the camera with it.
  if (scene.sources.size() > 1 || volume.movement.unmoved) draw_movement(workspace, source);
  return options;
}

Panel flow_fields_panel() {
  return {
      .place = Place::lead, .title = "Flow fields", .draw = draw_flow_fields, .applies = leads_with_fields};
}

}  // namespace isolens::gui
