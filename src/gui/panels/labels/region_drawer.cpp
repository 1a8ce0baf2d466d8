// The table beneath the picture, with the measures of the labels or of a surface's pieces.
#include <fmt/format.h>

#include "app/files.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/table_export.h"
#include "gui/panel.h"
#include "gui/panels/labels/region_list.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"
#include "scene/renderings.h"

namespace isolens::gui {

namespace {

/// Chooses the volume whose values are measured within the regions.
class IntensityChoice {
 public:
  /// Until the user has chosen, labels take a heat map, the sliced volume, or the first that holds no labels.
  void fill_in(const Scene& scene, RegionQuestion& question) {
    if (awaited_place_ && *awaited_place_ < scene.sources.size()) {
      const SceneSource& added = scene.sources[*std::exchange(awaited_place_, std::nullopt)];
      // The user may have cancelled, and have added this one for another purpose.
      if (added.id == scene.slices().source) chosen_.emplace(added.id, added.volume);
    }
    if (chosen_ &&
        (!has_source(scene, chosen_->first) || scene.volume(chosen_->first) != chosen_->second.lock()))
      chosen_.reset();
    question.intensity = chosen_ ? std::optional(chosen_->first) : usual(scene, question);
    if (!question.intensity) return;
    // The numbers must not become those of another volume merely because that was added.
    chosen_.emplace(*question.intensity, scene.volume(*question.intensity));
    question.intensity_frame = std::min(frame_.value_or(shown_frame(scene, *question.intensity)),
                                        scene.volume(*question.intensity)->frames - 1);
  }

  void draw(Workspace& workspace, const RegionQuestion& question) {
    const Scene& scene = workspace.session.scene;
    const std::vector<SceneSource> sources = sources_with_voxels(scene);
    const size_t count = sources.size();
    const auto name_of = [&](size_t row) {
      return row < count ? printable(sources[row].volume->name) : "Open a file…";
    };
    const auto measured = std::ranges::find(
        sources, question.intensity, [](const SceneSource& source) { return std::optional(source.id); });
    const size_t current = measured != sources.end() ? measured - sources.begin() : count + 1;
    ImGui::AlignTextToFramePadding();
    text("Values", colours::muted);
    ImGui::SameLine();
    const std::string shown = current < count ? name_of(current) : question.is_of_pieces ? "Its own" : "None";
    const auto chosen = choice_list("Measured volume", shown, count + 1, name_of, current, px(130),
                                    "The volume whose values are measured within each region.");
    if (chosen == count) run_command(workspace, "Add a volume to slice");
    if (chosen) {
      awaited_place_ = *chosen == count ? std::optional(scene.sources.size()) : std::nullopt;
      chosen_.reset();
      frame_.reset();
      if (*chosen < count) chosen_.emplace(sources[*chosen].id, sources[*chosen].volume);
    }
    if (question.intensity) {
      draw_frame(*scene.volume(*question.intensity), question.intensity_frame);
    } else if (question.is_of_pieces) {
      const Surface& surface = scene.surfaces()[question.place];
      if (draw_frame(*scene.volume(surface.source), surface.frame))
        chosen_.emplace(surface.source, scene.volume(surface.source));
    }
  }

 private:
  static int shown_frame(const Scene& scene, SourceId source) {
    const auto& heat_maps = scene.items.of<HeatMap>();
    const auto heat_map = std::ranges::find(heat_maps, source, &HeatMap::source);
    if (heat_map != heat_maps.end()) return heat_map->frame;
    return source == scene.slices().source ? sliced_frame(scene) : 0;
  }

  static std::optional<SourceId> usual(const Scene& scene, const RegionQuestion& question) {
    if (question.is_of_pieces) return std::nullopt;
    const auto holds_intensities = [&](const SceneSource& source) {
      return !source.volume->structure && !has_label_map_of(scene, source.id);
    };
    if (const auto& heat_maps = scene.items.of<HeatMap>(); !heat_maps.empty())
      return heat_maps.front().source;
    if (holds_intensities(source_of(scene, scene.slices().source))) return scene.slices().source;
    const auto other = std::ranges::find_if(scene.sources, holds_intensities);
    return other != scene.sources.end() ? std::optional(other->id) : std::nullopt;
  }

  /// Returns whether a frame was chosen.
  bool draw_frame(const Volume& volume, int current) {
    if (volume.frames < 2) return false;
    const auto title = [&](size_t frame) {
      return volume.channel_count() == volume.frames
                 ? printable(channel_title(volume, static_cast<int>(frame)))
                 : fmt::format("Frame {}", frame);
    };
    ImGui::SameLine();
    const auto chosen = choice_list("Measured frame", title(current), volume.frames, title, current, px(100),
                                    "The channel or the time point whose values are measured.");
    if (chosen) frame_ = static_cast<int>(*chosen);
    return chosen.has_value();
  }

  std::optional<std::pair<SourceId, std::weak_ptr<const Volume>>> chosen_;
  std::optional<int> frame_;
  /// The file that the user is opening will be the source at this place.
  std::optional<size_t> awaited_place_;
};

/// A volume that follows the view would have to be read whole.
bool can_be_measured(const Scene& scene, bool is_of_pieces, size_t place) {
  const SourceId source = is_of_pieces ? scene.surfaces()[place].source : scene.label_maps()[place].source;
  return !scene.volume(source)->follows_view;
}

class RegionDrawer {
 public:
  void follow_jobs(Workspace& workspace) { export_.report_when_done(workspace); }

  void draw(Workspace& workspace) {
    Session& session = workspace.session;
    Drawer& drawer = workspace.chrome.drawer;
    const bool is_of_pieces = drawer.content == Drawer::Content::pieces;
    const std::optional<size_t> place = is_of_pieces ? session.selected() : session.selected_map();
    // Another scene may have been opened since the table was.
    if (!place || !can_be_measured(session.scene, is_of_pieces, *place)) {
      drawer.content = Drawer::Content::none;
      return;
    }
    RegionQuestion question{*place, is_of_pieces, true};
    IntensityChoice& intensity = is_of_pieces ? piece_values_ : label_values_;
    intensity.fill_in(session.scene, question);
    study_.follow(workspace, question);

    RegionList& list = is_of_pieces ? pieces_ : labels_;
    const float buttons_width = 3 * (px(button_width) + ImGui::GetStyle().ItemSpacing.x);
    if (!is_of_pieces) {
      list.draw_search(workspace.chrome.label_search, session.scene.label_maps()[*place],
                       std::clamp(rest_of_row() - buttons_width - px(310), px(170), px(300)));
      ImGui::SameLine(0, px(16));
    }
    if (is_of_pieces) draw_surface_choice(session, *place);
    intensity.draw(workspace, question);
    // A narrow window has the buttons on a line of their own.
    if (ImGui::GetItemRectMax().x + buttons_width < ImGui::GetCursorScreenPos().x + rest_of_row())
      align_right(buttons_width - ImGui::GetStyle().ItemSpacing.x);
    draw_buttons(workspace, is_of_pieces);
    list.draw(workspace, study_, true, std::max(ImGui::GetContentRegionAvail().y, px(30)));
  }

 private:
  static constexpr float button_width = 88;

  void draw_surface_choice(Session& session, size_t current) const {
    const std::vector<Surface>& surfaces = session.scene.surfaces();
    const auto title_of = [&](size_t index) {
      const Surface& surface = surfaces[index];
      return surface.name.empty()
                 ? fmt::format("{} {}", enum_entry(surface.inside).label, format_number(surface.level))
                 : printable(surface.name);
    };
    ImGui::AlignTextToFramePadding();
    text(fmt::format("{} pieces of", study_.table() ? format_count(study_.table()->rows.size()) : "The"),
         colours::muted);
    ImGui::SameLine();
    if (const auto chosen = choice_list("Listed surface", title_of(current), surfaces.size(), title_of,
                                        current, px(130), "The surface whose pieces are listed."))
      session.selected_surface = surfaces[*chosen].id;
    ImGui::SameLine(0, px(16));
  }

  void draw_buttons(Workspace& workspace, bool is_of_pieces) {
    export_.draw(workspace, study_.is_current() && study_.table(), px(button_width),
                 is_of_pieces ? "pieces" : "labels",
                 is_of_pieces ? "every piece" : "the labels that are shown", [&] {
                   return [scene = workspace.session.scene, all = study_.table()](
                              app::Engine& /*engine*/, const std::filesystem::path& path) {
                     if (!all) throw UsageError("the regions have not been measured");
                     RegionTable table = *all;
                     drop_hidden_rows(scene, table);
                     if (path.empty()) return region_table_text(scene, table, '\t');
                     app::save_regions(scene, table, path);
                     return std::string();
                   };
                 });

    ImGui::SameLine();
    if (button("Close table", px(button_width))) workspace.chrome.drawer.content = Drawer::Content::none;
  }

  RegionStudy study_;
  IntensityChoice label_values_;
  IntensityChoice piece_values_;
  RegionList labels_{"table"};
  RegionList pieces_{"pieces"};
  TableExport export_;
};

}  // namespace

Panel region_drawer_panel() { return make_panel<RegionDrawer>(Place::drawer, "Regions"); }

}  // namespace isolens::gui
