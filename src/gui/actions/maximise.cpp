#include "gui/actions/maximise.h"

#include <utility>

#include "scene/views/slice_navigation.h"

namespace isolens::gui {

void toggle_maximised_slice(Workspace& workspace, const SliceView& view) {
  Scene& scene = workspace.session.scene;
  SlicePanel& panel = scene.view().slices;
  std::optional<SliceLayout>& earlier = workspace.chrome.layout_to_restore;
  if (panel.layout == SliceLayout::single) {
    panel.layout = std::exchange(earlier, std::nullopt).value_or(SliceLayout::four_up);
    return;
  }
  const auto axes = named_axes(*view.volume);
  panel.axis =
      static_cast<SliceAxis>(std::ranges::find(axes, view.across.axis, &NamedAxis::axis) - axes.begin());
  earlier = std::exchange(panel.layout, SliceLayout::single);
}

void toggle_maximised_camera(Workspace& workspace) {
  SlicePanel& panel = workspace.session.scene.view().slices;
  std::optional<SliceLayout>& earlier = workspace.chrome.layout_to_restore;
  if (panel.shown) {
    earlier = panel.layout;
    panel.shown = false;
  } else if (earlier) {
    panel.layout = *earlier;
    panel.shown = true;
    earlier.reset();
  }
}

bool double_click_maximises(const Workspace& workspace) {
  const SlicePanel& panel = workspace.session.scene.view().slices;
  return (panel.shown ? panel.layout : workspace.chrome.layout_to_restore) == SliceLayout::four_up;
}

}  // namespace isolens::gui
