// The settings that choose a back end. They change no result, so they are no part of a scene.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/flag.h"
#include "render/backend_choice.h"

namespace isolens::app {

std::span<const Flag> backend_flags();

/// `name` is that of one of those flags. Throws SettingError.
void set_backend_flag(BackendChoice& choice, std::string_view name, const std::string& text);

}  // namespace isolens::app
