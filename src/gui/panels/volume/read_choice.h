#pragma once

#include <optional>

#include "volume/volume.h"

namespace isolens::gui {

/// Draws a row with one of the ways in which a file can be read. Returns the options to read the volume with,
/// when another alternative was picked.
std::optional<ReadOptions> draw_read_choice(const Volume& volume, const ReadChoice& choice);

}  // namespace isolens::gui
