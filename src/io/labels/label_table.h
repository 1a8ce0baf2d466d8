// Reads tables of labels' names and colours. docs/reference/labels.md lists their forms.
#pragma once

#include <filesystem>

#include "volume/labels/label_looks.h"

namespace isolens {

/// People save the measures of a volume beside it, and under its name.
enum class TableAuthor : uint8_t { other, labels_command, surface_measures };

/// Throws BadData.
TableAuthor author_of_table(const std::filesystem::path& path);

/// The background, label 0, is left out. Throws BadData.
LabelLooks read_label_table(const std::filesystem::path& path);

}  // namespace isolens
