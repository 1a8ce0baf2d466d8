// The one dialog that chooses a file, to open or to save. It hands over to the system's, where there is one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "gui/dialogs/parts/file_chooser.h"

namespace isolens {
struct Scene;
}

namespace isolens::gui {

class RecentFiles;

struct FileRequest {
  std::string title;
  /// The label of the button that accepts, such as "Open" or "Save". Also the dialog's id.
  const char* verb = "Open";
  FileFilter filter;
  /// An empty folder stands for the working directory.
  std::filesystem::path folder;
  /// When saving, the name that is suggested.
  std::string name;
  /// A folder may be the answer.
  bool takes_folders = false;
  /// The system's dialog picks either files or folders, and this says which.
  bool prefers_folder = false;
  /// These files are listed below the places, unless this is null.
  RecentFiles* recent = nullptr;
  /// When saving, no file that this scene reads is accepted. It must outlive the dialog.
  const Scene* scene = nullptr;
};

class FileDialog {
 public:
  void show(FileRequest request);
  void close() { is_open_ = false; }
  bool is_open() const { return is_open_; }

  /// Call it on each frame. Returns the answer once, and closes. When saving, a file that exists is returned
  /// only after the user has agreed to replace it. `draw_options` draws above the buttons.
  std::optional<std::filesystem::path> draw(const std::function<void()>& draw_options = {});

  /// These get and set the extension that a saved file's name would have.
  std::string extension() const { return chooser_.extension(); }
  void set_extension(const std::string& extension);

 private:
  std::optional<std::filesystem::path> draw_for_system(const std::function<void()>& draw_options);
  std::optional<std::filesystem::path> ask_system();
  void go_to(const std::filesystem::path& folder);
  void start_afresh();
  void accept();
  void draw_places();
  void draw_folder_line();
  void draw_path_field();
  void draw_rows(float height);
  void draw_buttons();
  void draw_question();

  FileRequest request_;
  FileChooser chooser_;
  bool is_open_ = false;
  int field_generation_ = 0;
  /// This counts the frames for which keys have been kept from a field that is not ready for them.
  int frames_without_field_ = 0;
  bool should_scroll_ = false;
  float options_height_ = 0;
  /// Why the typed name cannot be saved.
  std::string problem_;
  std::optional<std::filesystem::path> to_replace_;
  std::optional<std::filesystem::path> answer_;
};

}  // namespace isolens::gui
