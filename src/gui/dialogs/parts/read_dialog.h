#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gui/dialogs/parts/read_form.h"

namespace isolens::gui {

struct ReadQuestion {
  std::string title;
  std::string explanation;
  /// The label of the button that accepts.
  const char* verb = "Open";
  ReadForm form;
  /// Empty fields show these, which are what they then stand for.
  std::array<std::string, 3> own_spacing{"1", "1", "1"};
  /// Raw voxels and their header should add up to this size. It is zero if that is not known.
  uint64_t file_size = 0;
};

/// Asks how a file is to be read: its spacing and units, and for a raw file the layout of its voxels.
class ReadDialog {
 public:
  void show(ReadQuestion question);
  /// Call it on each frame. Returns the answer once, and closes.
  std::optional<ReadOptions> draw();

 private:
  void draw_raw_fields();
  void draw_spacing_fields();
  void draw_verdict() const;

  ReadQuestion question_;
  bool is_open_ = false;
  bool was_entered_ = false;
};

}  // namespace isolens::gui
