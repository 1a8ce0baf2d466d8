// A library that cannot be trusted with a damaged file runs in a helper program. This is the side that starts
// one; inside_helper.h is the other side.
#pragma once

#include <memory>
#include <string_view>

#include "base/os/channel.h"

namespace isolens::os {

/// Looks for the helper beside this program, and in ../libexec/isolens. It is killed when its channel goes.
/// Throws BadData.
std::unique_ptr<Channel> start_helper(std::string_view name);

}  // namespace isolens::os
