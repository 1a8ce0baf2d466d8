#include <fmt/format.h>
#include <imgui.h>

#include <filesystem>

#include "gui/actions/opening.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/read_dialog.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/workspace.h"
#include "io/open/file_names.h"
#include "io/open/read_flags.h"

namespace isolens::gui {
namespace {

std::optional<ReadFlagsNeeded::Need> need_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const ReadFlagsNeeded& needed) {
    return needed.need();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string explanation_for(const std::filesystem::path& file, uint64_t bytes) {
  std::string words = printable(file.filename().string()) + " has no known header.";
  if (bytes > 0) words += fmt::format(" Its {} bytes can be read as raw voxels.", format_count(bytes));
  for (const char* extension : {".mhd", ".nhdr"}) {
    const std::filesystem::path header = without_gzip_extension(file).replace_extension(extension);
    if (path_exists(header))
      words += " Or open " + printable(header.filename().string()) + ", which lies beside it.";
  }
  return words;
}

/// Takes the place of the error when a file could be read with a description of its voxels.
class RawFile {
 public:
  void operator()(Workspace& workspace) {
    const auto& failed = workspace.files.failed_open;
    // Another dialog has its turn first.
    if (failed && failed->error != seen_ && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
      seen_ = failed->error;
      if (const auto need = need_of(seen_)) ask(workspace, *need);
    }
    if (const auto options = dialog_.draw()) open_input(workspace, input_, *options);
  }

 private:
  void ask(Workspace& workspace, ReadFlagsNeeded::Need need) {
    input_ = workspace.files.failed_open->input;
    ReadOptions options = workspace.files.failed_open->options;
    options.merge(need.guesses);
    dialog_.show({.title = "Describe the voxels",
                  .explanation = explanation_for(input_, need.file_size),
                  .form = ReadForm::from(std::move(options), true),
                  .file_size = need.file_size});
    workspace.chrome.notices.dismiss("open");
  }

  ReadDialog dialog_;
  std::string input_;
  std::exception_ptr seen_;
};

}  // namespace

Panel raw_file_dialog() { return {Place::overlay, "Raw file", RawFile()}; }

}  // namespace isolens::gui
