// Small pictures of the open volume through each preset that suits it.
#pragma once

#include <vector>

#include "base/progress.h"
#include "scene/colours/transfer_presets.h"

namespace isolens::gui {

struct PresetQuestion {
  int frame = 0;
  VolumeMode mode = VolumeMode::composite;
  /// This is the side of a picture, in pixels.
  int side = 0;

  bool operator==(const PresetQuestion&) const = default;
};

struct PresetPicture {
  TransferPreset preset;
  Transfer transfer;
  Image image;
};

struct PresetFindings {
  PresetQuestion question;
  std::vector<PresetPicture> pictures;
};

/// The work of a Study.
PresetFindings study_presets(const Volume& volume, const PresetQuestion& question,
                             const PresetFindings* earlier, Progress& progress);

}  // namespace isolens::gui
