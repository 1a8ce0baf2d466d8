// The two ways in which the window comes to fetch anything: the user types a URL, or agrees to those of a
// scene.
#include <imgui.h>

#include "base/url.h"
#include "gui/actions/opening.h"
#include "gui/common/text.h"
#include "gui/panel_list.h"
#include "gui/session/files.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/text_items.h"
#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "io/decode/text.h"
#include "io/scene/open_scene.h"

namespace isolens::gui {
namespace {

/// Returns whether the verb was chosen. Either choice closes the dialog.
bool is_accepted(const char* verb, bool is_possible, bool is_entered, bool& is_open) {
  ImGui::Spacing();
  ImGui::NewLine();
  const Answer answer = draw_answers(verb, is_possible);
  const bool is_chosen = answer == Answer::accept || (is_entered && is_possible);
  if (is_chosen || answer == Answer::cancel) is_open = false;
  return is_chosen;
}

class OpenUrl {
 public:
  void open(Workspace& /*workspace*/) { is_open_ = true; }

  void draw(Workspace& workspace) {
    if (!begin_dialog("Open a URL", is_open_, {px(600), 0})) return;
    strong_text("Open a URL", text_size::title);
    paragraph("Give the address of a Zarr or OME-Zarr store. Only what the view needs is fetched.",
              colours::muted);
    ImGui::Spacing();
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool is_entered = ImGui::InputTextWithHint("##url", "https://", typed_.data(), typed_.size(),
                                                     ImGuiInputTextFlags_EnterReturnsTrue);
    report_control("URL");
    const std::string url(trimmed(typed_.data()));
    if (is_accepted("Open", is_url(url), is_entered, is_open_)) open_input(workspace, url);
    ImGui::EndPopup();
  }

 private:
  static constexpr size_t longest_url = 4096;

  std::array<char, longest_url> typed_{};
  bool is_open_ = false;
};

/// Takes the place of the error when a scene names URLs.
class NetworkConsent {
 public:
  void operator()(Workspace& workspace) {
    const auto& failed = workspace.files.failed_open;
    // Another dialog has its turn first.
    if (failed && failed->error != asked_.error && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
      take(workspace, *failed);
    if (!begin_dialog("Network", is_open_, {px(600), 0})) return;
    strong_text("Fetch from the network?", text_size::title);
    paragraph(printable(std::filesystem::path(asked_.input).filename().string()) +
                  " shows volumes that lie on a server:",
              colours::muted);
    for (const std::string& url : urls_) paragraph(printable(url));
    report_value("urls", std::to_string(urls_.size()));
    if (is_accepted("Fetch", true, false, is_open_))
      open_input(workspace, asked_.input, asked_.options, true);
    ImGui::EndPopup();
  }

 private:
  void take(Workspace& workspace, const FailedOpen& failed) {
    asked_ = failed;
    try {
      std::rethrow_exception(failed.error);
    } catch (const NetworkNotAllowed& refusal) {
      urls_ = refusal.urls();
      is_open_ = true;
      workspace.chrome.notices.dismiss("open");
    } catch (const std::exception&) {
      is_open_ = false;
    }
  }

  FailedOpen asked_;
  std::vector<std::string> urls_;
  bool is_open_ = false;
};

}  // namespace

Panel open_url_dialog() {
  return make_dialog<OpenUrl>({.name = "Open a URL…", .menu = Command::Menu::scene, .is_available = always});
}

Panel network_consent_dialog() { return {Place::overlay, "Network", NetworkConsent()}; }

}  // namespace isolens::gui
